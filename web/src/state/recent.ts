// The programs that the user has typed, pasted or opened lately. Each has a key of its own, so that tabs do not clash.
import { effect } from "@preact/signals";
import type { Doc } from "./document";
import { fitsInAddress, readLink, type Saved, writeOwnLink } from "./link";
import { whenPacked } from "./packing";
import { withStorage } from "./storage";
import type { Store } from "./store";
import { DEFAULT_VIEW } from "./view";

const PREFIX = "loopscope-program-v1:";
const MOST_KEPT = 50;
/** Of all the links together. Storage holds about five million. */
const MOST_CHARACTERS = 3_000_000;
const WRITE_INTERVAL_MS = 500;

interface Stored {
  time: number;
  link: string;
}

/** The latest state of each draft that has changed since it was written. */
const unwritten = new Map<string, { time: number; doc: Doc }>();

/** One damaged entry must not hide the others. */
function readable<T>(read: () => T): T[] {
  try {
    return [read()];
  } catch {
    return [];
  }
}

function stored(storage: Storage): (Stored & { key: string })[] {
  const keys = Object.keys(storage).filter((key) => key.startsWith(PREFIX));
  const all = keys.flatMap((key) => readable(() => ({ key, ...JSON.parse(storage[key]) })));
  return all.filter(({ link }) => typeof link === "string").sort((a, b) => b.time - a.time);
}

/** Other pages of this origin may have taken the room. The oldest programs then make way, if that is enough. */
function put(storage: Storage, key: string, value: string): void {
  try {
    storage.setItem(key, value);
  } catch {
    const oldest = [];
    let needed = key.length + value.length;
    for (const other of stored(storage).reverse()) {
      if (needed <= 0) break;
      oldest.push(other.key);
      needed -= other.key.length + storage[other.key].length;
    }
    if (needed > 0) return;
    for (const other of oldest) storage.removeItem(other);
    storage.setItem(key, value);
  }
}

/** Drafts with one text differ only in their passes, and the latest stands for all. */
const textsOf = (link: string) =>
  ["source", "after"].map((name) => new URLSearchParams(link).get(name)).join();

function write(): void {
  if (unwritten.size === 0) return;
  withStorage("localStorage", (storage) => {
    for (const [draft, { time, doc }] of unwritten) {
      const link = writeOwnLink({ doc, landing: {}, view: DEFAULT_VIEW });
      if (fitsInAddress(link, doc)) put(storage, PREFIX + draft, JSON.stringify({ time, link }));
    }
    const programs = new Set<string>();
    let charactersLeft = MOST_CHARACTERS;
    for (const { key, link } of stored(storage)) {
      programs.add(textsOf(link));
      if (programs.size > MOST_KEPT || link.length > charactersLeft) storage.removeItem(key);
      else charactersLeft -= link.length;
    }
  });
  unwritten.clear();
}

function keep(store: Store, doc: Doc): void {
  if (!doc.draft || doc.work.source.trim() === "") return;
  if (unwritten.size === 0) whenPacked(store, () => setTimeout(write, WRITE_INTERVAL_MS));
  unwritten.set(doc.draft, { time: Date.now(), doc });
}

export function keepRecentPrograms(store: Store): void {
  store.onSetAside = (doc) => keep(store, doc);
  effect(() => {
    const doc = store.doc.value;
    // What Undo brings back is older than what its draft has.
    if (doc && !store.history.canRedo.value) keep(store, doc);
  });
  addEventListener("pagehide", write);
}

/** The latest first. */
export function recentPrograms(): { time: number; saved: Saved }[] {
  write();
  const latest = new Map<string, Stored>();
  for (const program of withStorage("localStorage", stored) ?? [])
    if (!latest.has(textsOf(program.link))) latest.set(textsOf(program.link), program);
  return [...latest.values()].flatMap(({ time, link }) =>
    readable(() => ({ time, saved: readLink(link, true) })),
  );
}

export function forgetRecentPrograms(): void {
  unwritten.clear();
  withStorage("localStorage", (storage) => {
    for (const { key } of stored(storage)) storage.removeItem(key);
  });
}
