// Groups the steps of one run, so that a long one can be taken in at a glance.
import type { StepInfo } from "../engine/protocol";

export interface Chapter {
  name: string;
  /** With their places in the trace. */
  steps: { step: StepInfo; index: number }[];
}

/** How many steps at the start of a trace turn C into SSA form. */
export function loweringLength(steps: StepInfo[]): number {
  const end = steps.findIndex(({ chapter }) => chapter !== "lower");
  return end < 0 ? steps.length : end;
}

const KINDS = {
  lower: "Lower to SSA",
  prepare: "Check and prepare",
  clone: "Clone",
  own: "Rewrite",
};

export function chaptersOf(steps: StepInfo[], result: number): Chapter[] {
  const chapters: Chapter[] = [];
  for (const [index, step] of steps.entries()) {
    if (step.result !== result) continue;
    const last = chapters.at(-1);
    const name = nameFor(step, last?.name);
    if (last?.name === name && step.purpose !== "opens") last.steps.push({ step, index });
    else chapters.push({ name, steps: [{ step, index }] });
  }
  return chapters;
}

/** `current` is the name of the chapter before it. A step that only looks belongs to the work that it leads to. */
function nameFor(step: StepInfo, current: string | undefined): string {
  if (step.purpose === "concludes") return "Result";
  if (step.purpose === "undoes") return "Undo";
  if (step.chapter !== "own" || step.hasEdits) return KINDS[step.chapter];
  return current === KINDS.own && step.purpose !== "opens" ? current : KINDS.prepare;
}
