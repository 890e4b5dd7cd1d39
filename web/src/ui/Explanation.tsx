// What is said about the step on show.
import type { StepInfo } from "../engine/protocol";
import { type Chapter, chapterAt, openingOf } from "../state/chapters";
import type { Frame } from "../state/frame";
import { withPartsToggled } from "../state/position";
import type { Position } from "../state/work";
import { Prose } from "./Prose";

const TAGS: Partial<Record<Chapter["kind"], string>> = {
  lower: "lowering",
  prepare: "preparation",
};

export function Explanation({
  frame: { analysis, position },
  step,
}: {
  frame: Frame;
  step: StepInfo;
}) {
  const { steps, results } = analysis.trace;
  const kind = chapterAt(steps, position.step)?.kind ?? "own";
  const opensRun = position.step === openingOf(steps, step.result);
  const idle = kind === "lower" ? ["After this, the pass finds nothing to do."] : [];
  const notes = opensRun ? [...idle, ...(results[step.result]?.notes ?? [])] : [];
  const text =
    position.part === undefined
      ? [step.explanation, ...notes].join(" ")
      : (step.parts[position.part] ?? "");
  return (
    <>
      <h2>
        <span class="count">
          Step {position.step + 1} of {steps.length}
        </span>{" "}
        {step.title} {TAGS[kind] && <span class="tag">{TAGS[kind]}</span>}
        {position.part !== undefined && (
          <span class="count">
            · {position.part + 1} of {step.parts.length}
          </span>
        )}
      </h2>
      <p>
        <Prose text={text} /> {step.upstream && <small class="upstream">({step.upstream})</small>}
      </p>
    </>
  );
}

const PART_NAMES: Record<string, string> = {
  "remap-edges": "edge",
  "close-ssa": "value",
  canonicalize: "block",
  restructure: "change",
  hoist: "line",
  "replace-loads": "local",
  "fold-constants": "value",
  "repair-ssa": "value",
};

interface PartsProps {
  step: StepInfo;
  position: Position;
  onGo(position: Position): void;
}

export function PartsButton({ step, position, onGo }: PartsProps) {
  if (step.parts.length <= 1) return null;
  const part = PART_NAMES[step.phase] ?? (/phis|clean-up/.test(step.phase) ? "phi" : "part");
  return (
    <button
      type="button"
      class="parts"
      aria-pressed={position.part !== undefined}
      onClick={() => onGo(withPartsToggled(position))}
    >
      Go {part} by {part}
    </button>
  );
}
