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

export const isPreliminary = ({ kind }: Chapter) => kind === "lower" || kind === "prepare";
