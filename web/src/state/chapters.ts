// Groups the steps of one run, so that a long one can be taken in at a glance.
import type { StepInfo } from "../engine/protocol";

const PROMOTING = new Set(["find-variables", "place-phis", "replace-loads"]);
const PREPARING = new Set([...PROMOTING, "canonicalize", "hoist", "close-ssa"]);
const CLONING = new Set([
  "clone-blocks",
  "remap-operands",
  "remap-edges",
  "repair-analyses",
  "resolve-phis",
  "repair-ssa",
  "clean-up",
]);

export interface Chapter {
  kind: "lower" | "prepare" | "clone" | "own";
  /** With their places in the trace. */
  steps: { step: StepInfo; index: number }[];
}

/** How many steps at the start of a trace turn C into SSA form. */
export function loweringLength(steps: StepInfo[]): number {
  if (steps[0]?.phase !== "lower") return 0;
  const end = steps.findIndex(
    ({ phase, result }, index) => index > 0 && (result > 0 || !PROMOTING.has(phase)),
  );
  return end < 0 ? steps.length : end;
}

export function chaptersOf(steps: StepInfo[], result: number): Chapter[] {
  const lowered = loweringLength(steps);
  const run = steps.flatMap((step, index) => (step.result === result ? [{ step, index }] : []));
  // These phases are preparation only if other work follows. In `lcssa` they are the pass itself.
  const lastWork =
    run.findLast(({ step: { phase } }) => !PREPARING.has(phase) && phase !== "verify")?.index ?? -1;
  const chapters: Chapter[] = [];
  for (const it of run) {
    const [{ phase }, last] = [it.step, chapters.at(-1)];
    const startsCopy = phase === "clone-blocks";
    const isCloning = startsCopy || (last?.kind === "clone" && CLONING.has(phase));
    const isPreparing = PREPARING.has(phase) && it.index < lastWork;
    const kind =
      it.index < lowered ? "lower" : isPreparing ? "prepare" : isCloning ? "clone" : "own";
    if (last?.kind === kind && !startsCopy) last.steps.push(it);
    else chapters.push({ kind, steps: [it] });
  }
  return chapters;
}

export const isPreliminary = ({ kind }: Chapter) => kind === "lower" || kind === "prepare";

export function chapterAt(steps: StepInfo[], index: number): Chapter | undefined {
  return chaptersOf(steps, steps[index]?.result ?? 0).find((chapter) =>
    chapter.steps.some((it) => it.index === index),
  );
}

/** The first step of a run that is its own work, or its last step if it has none. */
export function openingOf(steps: StepInfo[], result: number): number {
  const own = chaptersOf(steps, result).find((it) => !isPreliminary(it));
  return own?.steps[0]?.index ?? steps.findLastIndex((it) => it.result === result);
}
