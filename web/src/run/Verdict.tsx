import type { CheckReply, Verdict as Kind } from "../engine/protocol";
import { Prose } from "../ui/Prose";
import type { Runner } from "./runner";

const SIGNS: Record<Kind, string> = { "no-difference": "✓", different: "✗", inconclusive: "?" };

interface Props {
  check: CheckReply;
  /** A forced pass has reversed a dependence. Inputs that show nothing then prove little. */
  isKnownWrong: boolean;
}

export function Verdict({ check, isKnownWrong }: Props) {
  const isDoubted = isKnownWrong && check.verdict === "no-difference";
  const kind = isDoubted ? "inconclusive" : check.verdict;
  const doubt = isDoubted ? ", but a dependence is reversed, so other inputs may differ" : "";
  return (
    <span class={`check ${kind}`}>
      {SIGNS[kind]} <Prose text={check.summary + doubt} />
    </span>
  );
}

/** Shown under the last step of a transform. */
export function FinishedVerdict({ runner }: { runner: Runner }) {
  const [check, error] = [runner.verdict.value, runner.verdictError.value];
  if (runner.finishedPass.value === undefined) return null;
  const failing = check?.functions[0]?.counterexample?.arguments;
  const run = () => runner.change({ isOpen: true, ...(failing && { arguments: failing }) });
  return (
    <p class="finished">
      <button type="button" class="show" onClick={run}>
        {failing ? "Run the input that fails" : "Run both"}
      </button>{" "}
      {check ? (
        <Verdict check={check} isKnownWrong={runner.isKnownWrong.value} />
      ) : (
        <Prose text={error ? `Not checked: ${error.message}` : "Checking against the input…"} />
      )}
    </p>
  );
}
