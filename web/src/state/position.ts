// Moving through a trace. A step that was opened is walked part by part.
import type { StepInfo } from "../engine/protocol";
import type { Analysis } from "./analysis";

/** A step, or one edge or phi of it. */
export interface Position {
  step: number;
  part?: number;
}

/** The step before the first. */
export const INPUT = -1;

export function clamped({ step, part }: Position, steps: StepInfo[]): Position {
  const index = step === INPUT ? INPUT : Math.max(0, Math.min(step, steps.length - 1));
  return part !== undefined && part < (steps[index]?.parts.length ?? 0)
    ? { step: index, part }
    : { step: index };
}

export function following({ step, part }: Position, steps: StepInfo[]): Position | undefined {
  if (part !== undefined && part + 1 < (steps[step]?.parts.length ?? 0))
    return { step, part: part + 1 };
  return step + 1 < steps.length ? { step: step + 1 } : undefined;
}

export function preceding({ step, part }: Position): Position | undefined {
  if (part) return { step, part: part - 1 };
  return step > 0 ? { step: step - 1 } : undefined;
}

export const withPartsToggled = ({ step, part }: Position): Position =>
  part === undefined ? { step, part: 0 } : { step };

/** Where to go in a trace that may be still to come. */
export interface Landing {
  /** As links and embeds store it: a step's name, a phase, `last`, or a number, with 0 for the input. */
  step?: string;
  /** Or else the number that the page shows. */
  number?: number;
  /** Or else a pass, by default the last, and there a phase or where a reader begins. */
  pass?: number;
  phase?: string;
  part?: number;
}

export function landingAt({ trace }: Analysis, { step, part }: Position): Landing {
  return { step: step === INPUT ? "0" : trace.steps[step]?.name, part };
}

/** Undefined if there is no such step. */
export function stepNamed(steps: StepInfo[], name: string): number | undefined {
  if (name === "last") return Math.max(0, steps.length - 1);
  if (name === "0") return INPUT;
  const index = steps.findIndex((step) =>
    [step.name, step.phase, `${step.storedNumber}`].includes(name),
  );
  return index < 0 ? undefined : index;
}

export function landingIn(analysis: Analysis, landing: Landing, isExercise: boolean): Position {
  const { steps } = analysis.trace;
  const step =
    landing.number === undefined ? nearestStep(analysis, landing, isExercise) : landing.number - 1;
  return clamped({ step, part: landing.part }, steps);
}

/** An edit can take a step away. Then the same phase of its pass will do, or that pass's beginning. */
function nearestStep({ passes, trace }: Analysis, landing: Landing, isExercise: boolean): number {
  const { steps, results, openings } = trace;
  const exact = landing.step === undefined ? undefined : stepNamed(steps, landing.step);
  if (exact !== undefined) return exact;
  if (/^\d+$/.test(landing.step ?? "")) return steps.length - 1;
  const [, ordinal, phase = landing.phase] = landing.step?.match(/^(\d+):([\w-]+)/) ?? [];
  const pass = ordinal ? Number(ordinal) - 1 : (landing.pass ?? passes.length - 1);
  const alike = steps.findIndex(
    (step) => results[step.result]?.pass === pass && step.phase === phase,
  );
  if (alike >= 0) return alike;
  // A pass that finds nothing to do has no steps. An exercise must ask before it shows a refusal.
  const beginnings = isExercise
    ? results.filter((result) => result.pass >= pass).map((result) => result.firstOwnStep)
    : openings.slice(pass);
  return beginnings.find((start) => start !== null) ?? Math.max(0, steps.length - 1);
}
