// Moving through a trace. A step that was opened is walked part by part.
import type { StepInfo } from "../engine/protocol";
import type { Analysis } from "./analysis";
import { openingOf } from "./chapters";
import type { Position } from "./work";

export function clamped({ step, part }: Position, steps: StepInfo[]): Position {
  const index = Math.max(0, Math.min(step, steps.length - 1));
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

/** Where to go in a new trace: to a pass, by default the last, and there to a phase or its own work. */
export interface Landing {
  pass?: number;
  phase?: string;
  part?: number;
}

export function landingIn({ passes, trace }: Analysis, landing: Landing): Position {
  const { steps, results } = trace;
  const pass = landing.pass ?? passes.length - 1;
  // A pass that finds nothing to do has no steps.
  const first = steps.find(({ result }) => (results[result]?.pass ?? 0) >= pass);
  if (!first) return { step: Math.max(0, steps.length - 1) };
  const named = steps.findIndex(
    ({ result, phase }) => results[result]?.pass === pass && phase === landing.phase,
  );
  return { step: named < 0 ? openingOf(steps, first.result) : named, part: landing.part };
}
