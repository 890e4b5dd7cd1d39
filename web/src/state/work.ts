import type { Detail } from "../engine/protocol";
import type { Pass } from "./pipeline";

/** What the user asked the engine to do. */
export interface Work {
  source: string;
  /** The source is the disassembly of a binary file. */
  isBinary?: boolean;
  /** Which dump of a compiler's log, counted from 1. Left out, the last. */
  dump?: number;
  /** Left out, the first function that has a loop. */
  function?: string;
  passes: Pass[];
}

/** A step, or one edge or phi of it. */
export interface Position {
  step: number;
  part?: number;
}

export interface ViewOptions {
  detail: Detail;
  before: "input" | "previous";
  /** The headers of loops that are drawn as one box. */
  collapsed: string[];
}

const DETAILS: readonly Detail[] = ["auto", "full", "compact", "names"];

export const detailNamed = (name: string | null) => DETAILS.find((it) => it === name);

export const DEFAULT_VIEW: ViewOptions = { detail: "auto", before: "input", collapsed: [] };

/** How the input and the result are run side by side. */
export interface RunOptions {
  isOpen: boolean;
  /** Left out, the engine picks small ones. */
  arguments?: string[];
  /** The result as the user edited it. */
  after?: string;
}
