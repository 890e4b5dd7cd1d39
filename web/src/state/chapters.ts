// Groups the steps of one run, so that a long one can be taken in at a glance.
import type { StepInfo } from "../engine/protocol";

const PREPARING = new Set([
  "find-variables",
  "place-phis",
  "replace-loads",
  "canonicalize",
  "hoist",
  "close-ssa",
]);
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
  kind: "prepare" | "clone" | "own";
  /** With their places in the trace. */
  steps: { step: StepInfo; index: number }[];
}

export function chaptersOf(steps: StepInfo[], result: number): Chapter[] {
  const run = steps.flatMap((step, index) => (step.result === result ? [{ step, index }] : []));
  // These phases are preparation only if other work follows. In `lcssa` they are the pass itself.
  const lastWork =
    run.findLast(({ step: { phase } }) => !PREPARING.has(phase) && phase !== "verify")?.index ?? -1;
  const chapters: Chapter[] = [];
  for (const it of run) {
    const [{ phase }, last] = [it.step, chapters.at(-1)];
    const startsCopy = phase === "clone-blocks";
    const isCloning = startsCopy || (last?.kind === "clone" && CLONING.has(phase));
    const kind =
      PREPARING.has(phase) && it.index < lastWork ? "prepare" : isCloning ? "clone" : "own";
    if (last?.kind === kind && !startsCopy) last.steps.push(it);
    else chapters.push({ kind, steps: [it] });
  }
  return chapters;
}

export function isPreparation(steps: StepInfo[], index: number): boolean {
  return chaptersOf(steps, steps[index]?.result ?? 0).some(
    (chapter) => chapter.kind === "prepare" && chapter.steps.some((it) => it.index === index),
  );
}
