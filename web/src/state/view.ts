// How a document is looked at. None of this is in its history.
import type { Detail } from "../engine/protocol";

export interface ViewOptions {
  detail: Detail;
  before: "input" | "previous";
  /** The headers of loops that are drawn as one box. */
  collapsed: string[];
}

export const DETAILS = [
  "auto",
  "statements",
  "full",
  "compact",
  "names",
] as const satisfies Detail[];
export const BEFORES = ["input", "previous"] as const;
export const PANELS = ["diff", "maps", "checklist", "invariants", "trees", "edits"] as const;

export type PanelName = (typeof PANELS)[number];

export const oneOf = <T>(choices: readonly T[], word: unknown) =>
  choices.find((choice) => choice === word);

export const DEFAULT_VIEW: ViewOptions = { detail: "auto", before: "input", collapsed: [] };
