// The share-link format. docs/playground.md specifies it; every released version must stay readable.
import { deflateSync, Inflate, strFromU8, strToU8 } from "fflate";
import { type Pass, readPipeline, spellPipeline } from "./pipeline";
import {
  DEFAULT_VIEW,
  detailNamed,
  type Position,
  type RunOptions,
  type ViewOptions,
  type Work,
} from "./work";

const VERSION = "1";
/** In characters. A short link could otherwise unpack to more than a tab can hold. */
export const LONGEST_LINKED_SOURCE = 32_000_000;
/** In bytes. One of these unpacks to 4 MB at most. */
const PIECE = 4096;

export interface Saved {
  work: Work;
  /** Left out, the first step that is not preparation. */
  position?: Position;
  view: ViewOptions;
  run: RunOptions;
  cloning?: Pass[];
  isExercise?: boolean;
}

export function packSource(source: string): string {
  const base64 = btoa(strFromU8(deflateSync(strToU8(source)), true));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Stops once the text is longer than `limit`. */
function unpackSource(packed: string, limit: number): string {
  const decoder = new TextDecoder();
  let text = "";
  try {
    const bytes = strToU8(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), true);
    const inflater = new Inflate((piece, isLast) => {
      text += decoder.decode(piece, { stream: !isLast });
    });
    for (let at = 0; at < bytes.length && text.length <= limit; at += PIECE) {
      inflater.push(bytes.subarray(at, at + PIECE), at + PIECE >= bytes.length);
    }
  } catch {
    throw new Error("This link is damaged; it may have been cut short when it was copied.");
  }
  if (text.length > limit)
    throw new Error(`This link holds more than the limit of ${limit / 1e6} million characters.`);
  return text;
}

/** The texts that a link carries, each from `packSource`. */
interface Packed {
  source?: string;
  after?: string;
}

export function writeLink(saved: Saved, packed: Packed): string {
  const { work, position, view, run, cloning, isExercise } = saved;
  const fields = new URLSearchParams({ v: VERSION, pipeline: spellPipeline(work.passes) });
  if (work.function !== undefined) fields.set("function", work.function);
  if (work.isBinary) fields.set("binary", "1");
  if (work.dump !== undefined) fields.set("dump", String(work.dump));
  if (position) fields.set("step", String(position.step + 1));
  if (position?.part !== undefined) fields.set("part", String(position.part + 1));
  if (view.detail !== DEFAULT_VIEW.detail) fields.set("detail", view.detail);
  if (view.before !== DEFAULT_VIEW.before) fields.set("before", view.before);
  for (const header of view.collapsed) fields.append("collapsed", header);
  if (cloning) fields.set("cloning", spellPipeline(cloning));
  if (isExercise) fields.set("exercise", "1");
  if (run.isOpen) fields.set("run", "1");
  for (const word of run.arguments ?? []) fields.append("argument", word);
  if (packed.after !== undefined) fields.set("after", packed.after);
  if (packed.source !== undefined) fields.set("source", packed.source);
  return `#${fields}`;
}

/** Throws a message for the user. `kept` stands in for texts that the link leaves out. */
export function readLink(hash: string, kept?: Packed): Saved {
  const fields = new URLSearchParams(hash.slice(1));
  if (fields.get("v") !== VERSION)
    throw new Error("This link was not made by this version of Loopscope.");
  const unpack = (name: keyof Packed) => {
    const packed = fields.get(name) ?? kept?.[name];
    const limit = fields.has(name) ? LONGEST_LINKED_SOURCE : Number.POSITIVE_INFINITY;
    return packed === undefined ? undefined : unpackSource(packed, limit);
  };
  const [source, after] = [unpack("source"), unpack("after")];
  if (source === undefined)
    throw new Error("This link holds no program. Open the file that goes with it.");
  const ordinal = (name: string) =>
    /^[1-9]\d{0,8}$/.test(fields.get(name) ?? "") ? Number(fields.get(name)) : undefined;
  const [step, part] = [ordinal("step"), ordinal("part")];
  return {
    work: {
      source,
      isBinary: fields.has("binary"),
      dump: ordinal("dump"),
      function: fields.get("function") ?? undefined,
      passes: readPipeline(fields.get("pipeline") ?? ""),
    },
    position: step === undefined ? undefined : { step: step - 1, part: part && part - 1 },
    view: {
      detail: detailNamed(fields.get("detail")) ?? DEFAULT_VIEW.detail,
      before: fields.get("before") === "previous" ? "previous" : "input",
      collapsed: fields.getAll("collapsed"),
    },
    run: {
      isOpen: fields.has("run"),
      arguments: fields.has("argument") ? fields.getAll("argument") : undefined,
      after,
    },
    isExercise: fields.has("exercise"),
    cloning: fields.has("cloning") ? readPipeline(fields.get("cloning") ?? "") : undefined,
  };
}
