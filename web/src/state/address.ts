// Keeps the store and the address bar in step, so that neither a reload nor Back loses anything.
import { effect } from "@preact/signals";
import { FIRST_EXAMPLE } from "../examples";
import type { Work } from "./document";
import { fitsInAddress, readLink, writeLink } from "./link";
import { whenPacked } from "./packing";
import { keepForReload, keptForReload } from "./reload";
import type { Store } from "./store";

/** Browsers ignore a page that changes its address too often. */
const WRITE_INTERVAL_MS = 120;

/** What the tab's history entry holds beside its address, and no link should. */
export interface Kept extends Pick<Work, "namedIn" | "origin"> {
  /** The link, if it is too long for an address. */
  link?: string;
}

function openLinkInAddress(store: Store, { link, namedIn, origin }: Kept): void {
  try {
    const saved = readLink(link ?? location.hash, link !== undefined);
    const work = { ...saved.doc.work, namedIn, origin };
    store.restore({ ...saved, doc: { ...saved.doc, work } });
  } catch (error) {
    if (!store.doc.value) store.openExample(FIRST_EXAMPLE.work);
    store.notice.value = error instanceof Error ? error.message : String(error);
  }
}

export async function openFromAddress(store: Store): Promise<void> {
  const kept = keptForReload();
  if (kept) history.replaceState(kept.state, "", kept.address);
  if (location.hash.length > 1) openLinkInAddress(store, history.state ?? {});
  // `loopscope serve FILE` offers the file here.
  else if (location.search === "?open") {
    const response = await fetch("input").catch(() => undefined);
    if (response?.ok) store.openSource(await response.text());
  }
  if (!store.doc.value) store.openExample(FIRST_EXAMPLE.work);
  if (kept) store.history.surround(kept.before, kept.after);
}

export function trackInAddress(store: Store): void {
  let isResting = false;
  let isStale = false;
  const write = () => {
    const saved = store.saved;
    if (!saved || !isStale) return;
    isStale = false;
    const link = writeLink(saved);
    const fits = fitsInAddress(link, saved.doc);
    const { namedIn, origin } = saved.doc.work;
    const kept: Kept = { link: fits ? undefined : link, namedIn, origin };
    history.replaceState(kept, "", location.pathname + (fits ? link : "#v=2"));
  };
  const writeSoon = (isTextNew = false) => {
    isStale = true;
    if (isResting) return;
    isResting = true;
    whenPacked(store, () => {
      // A new address costs the browser several milliseconds, so it waits until the step is on the screen.
      // The picture of a new text takes longer, and that address waits out the rest.
      if (!isTextNew) requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(write)));
      setTimeout(() => {
        isResting = false;
        if (isStale) writeSoon();
      }, WRITE_INTERVAL_MS);
    });
  };
  effect(() => {
    if (store.saved) writeSoon(!store.analysisOfText.peek());
  });
  store.onLeave = () => {
    write();
    history.pushState(history.state, "", location.href);
    // The new entry gets its own address at once, or a quick Back would leave it a copy of the old one.
    queueMicrotask(() => whenPacked(store, write));
  };
  addEventListener("beforeunload", () => {
    write();
    keepForReload(store.history);
  });
  addEventListener("popstate", () => {
    if (location.hash.length > 1) openLinkInAddress(store, history.state ?? {});
  });
}
