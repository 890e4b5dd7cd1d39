import type { CheckReply, Verdict as Kind } from "../engine/protocol";
import { Prose } from "../ui/Prose";
import type { Runner } from "./runner";

const SIGNS: Record<Kind, string> = { "no-difference": "✓", different: "✗", inconclusive: "?" };

export function Verdict({ check: { verdict, summary } }: { check: CheckReply }) {
  return (
    <span class={`check ${verdict}`}>
      {SIGNS[verdict]} <Prose text={summary} />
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
        <Verdict check={check} />
      ) : (
        <Prose text={error ? `Not checked: ${error.message}` : "Checking against the input…"} />
      )}
    </p>
  );
}
