// Groups the steps of one run, so that a long one can be taken in at a glance.
import type { StepInfo } from "../engine/protocol";

export interface Chapter {
  kind: StepInfo["chapter"];
  /** With their places in the trace. */
  steps: { step: StepInfo; index: number }[];
}

/** How many steps at the start of a trace turn C into SSA form. */
export function loweringLength(steps: StepInfo[]): number {
  const end = steps.findIndex(({ chapter }) => chapter !== "lower");
  return end < 0 ? steps.length : end;
}

export function chaptersOf(steps: StepInfo[], result: number): Chapter[] {
  const chapters: Chapter[] = [];
  for (const [index, step] of steps.entries()) {
    if (step.result !== result) continue;
    const last = chapters.at(-1);
    if (last?.kind === step.chapter && step.purpose !== "opens") last.steps.push({ step, index });
    else chapters.push({ kind: step.chapter, steps: [{ step, index }] });
  }
  return chapters;
}

const NAMES = { lower: "Lower to SSA", prepare: "Prepare", clone: "Clone" };

/** A pass's own steps are named by what they do to the function. */
export function nameOf({ kind, steps }: Chapter): string {
  if (kind !== "own") return NAMES[kind];
  const any = (holds: (step: StepInfo) => boolean) => steps.some(({ step }) => holds(step));
  if (any((step) => step.isRefusal)) return "Refuse";
  if (!any((step) => step.hasEdits))
    return any((step) => step.purpose === "concludes") ? "Result" : "Decide";
  return any((step) => step.purpose === "concludes") ? "Finish" : "Rewrite";
}
