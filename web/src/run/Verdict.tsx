import type { Engine } from "../engine/client";
import type { CheckReply, Verdict as Kind } from "../engine/protocol";
import type { Analysis } from "../state/analysis";
import type { Frame } from "../state/frame";
import { Prose } from "../ui/Prose";
import { useAnswer } from "../ui/useAnswer";
import { checkThrough } from "./execution";

export const SIGNS: Record<Kind, string> = {
  "no-difference": "✓",
  different: "✗",
  inconclusive: "?",
};

export function Verdict({ check, analysis }: { check: CheckReply; analysis: Analysis }) {
  // Once a forced pass has reversed a dependence, inputs that show nothing prove little.
  const isKnownWrong = analysis.trace.results.some((result) => result.isKnownWrong);
  const isDoubted = isKnownWrong && check.verdict === "no-difference";
  const kind = isDoubted ? "inconclusive" : check.verdict;
  const doubt = isDoubted ? ", but a dependence is reversed, so other inputs may differ" : "";
  return (
    <span class={`check ${kind}`}>
      {SIGNS[kind]} <Prose text={check.summary + doubt} />
    </span>
  );
}

/** The pass that a step has just finished applying to a loop, if it has. */
function finishedPass({ analysis: { trace }, position, step }: Frame): number | undefined {
  const result = step && trace.results[step.result];
  const isLast = trace.steps[position.step + 1]?.result !== step?.result;
  return isLast && position.part === undefined && result?.status === "applied"
    ? result.pass
    : undefined;
}

interface Props {
  engine: Engine;
  frame: Frame;
  /** The check may still be running, and nobody waits for it any more. */
  onUnwanted?(): void;
  /** Gets the arguments on which the two differ, if there are any. */
  onRun?(failing?: string[]): void;
  onPayoff?(): void;
}

/** Shown under the last step of a transform. */
export function FinishedVerdict({ engine, frame, onUnwanted, onRun, onPayoff }: Props) {
  const [{ analysis }, pass] = [frame, finishedPass(frame)];
  const { value: check, error } = useAnswer(
    () => (pass === undefined ? undefined : checkThrough(engine, analysis, pass)),
    [analysis, pass],
    onUnwanted,
  );
  if (pass === undefined) return null;
  const failing = check?.functions[0]?.counterexample?.arguments;
  return (
    <p class="finished">
      {onRun && (
        <button type="button" class="show" onClick={() => onRun(failing)}>
          {failing ? "Run the input that fails" : "Run both"}
        </button>
      )}{" "}
      {onPayoff && !failing && (
        <button type="button" class="show" onClick={onPayoff}>
          Show the payoff
        </button>
      )}{" "}
      {check ? (
        <Verdict check={check} analysis={analysis} />
      ) : (
        <Prose text={error ? `Not checked: ${error}` : "Checking against the input…"} />
      )}
    </p>
  );
}
