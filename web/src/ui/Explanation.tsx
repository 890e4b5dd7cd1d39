// What is said about the step on show.
import type { StepInfo } from "../engine/protocol";
import type { Frame } from "../state/frame";
import { type Position, withPartsToggled } from "../state/position";
import { Prose } from "./Prose";

const TAGS: Partial<Record<StepInfo["chapter"], string>> = {
  lower: "lowering",
  prepare: "preparation",
};

export function Explanation({
  frame: { analysis, position, details },
  step,
}: {
  frame: Frame;
  step: StepInfo;
}) {
  const { steps, results } = analysis.trace;
  const kind = step.chapter;
  const opensRun = position.step === results[step.result]?.firstOwnStep;
  const idle = kind === "lower" ? ["After this, the pass finds nothing to do."] : [];
  const notes = opensRun ? [...idle, ...(results[step.result]?.notes ?? [])] : [];
  const text =
    position.part === undefined
      ? [details?.replayed?.explanation ?? step.explanation, ...notes].join(" ")
      : (step.parts[position.part] ?? "");
  return (
    <>
      <h2>
        <span class="count">
          Step {position.step + 1} of {steps.length}
        </span>{" "}
        {step.title} {step.isRefusal && <span class="tag refusal">✗ refused</span>}
        {TAGS[kind] && <span class="tag">{TAGS[kind]}</span>}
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

/** In place of a step: for the input, and for passes that have none. */
export function NoStep({ frame: { analysis } }: { frame: Frame }) {
  const { steps, results } = analysis.trace;
  if (steps.length > 0)
    return (
      <>
        <h2>
          <span class="count">Step 0 of {steps.length}</span> The input
        </h2>
        <p>No pass has run yet.</p>
      </>
    );
  const [reason] = results.flatMap((result) =>
    result.reason ? [`Refused: ${result.reason.message}.`] : [],
  );
  const [note] = results.flatMap((result) => result.notes);
  const noLoop = `\`@${analysis.function}\` has no natural loop. A cycle with more than one way in is not one, and an optimizer may have removed yours.`;
  const unchanged = analysis.replay && "No pass in this log changed this function.";
  const idle = results.length > 0 ? "These passes find nothing to do here." : "No pass has run.";
  const lacksLoop = analysis.loops.length === 0 && results.length === 0;
  return (
    <>
      <h2>Nothing to step through</h2>
      <p>
        <Prose text={unchanged ?? (lacksLoop ? noLoop : (reason ?? note ?? idle))} />
      </p>
    </>
  );
}

interface PartsProps {
  step: StepInfo;
  position: Position;
  onGo(position: Position): void;
}

export function PartsButton({ step, position, onGo }: PartsProps) {
  if (step.parts.length <= 1) return null;
  return (
    <button
      type="button"
      class="parts"
      aria-pressed={position.part !== undefined}
      onClick={() => onGo(withPartsToggled(position))}
    >
      Go {step.partName} by {step.partName}
    </button>
  );
}
