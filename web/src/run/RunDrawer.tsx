// Beside the graphs during a run: the arguments, what each side cost, and the check.
import type { Coverage } from "../engine/protocol";
import type { Analysis } from "../state/analysis";
import type { Store } from "../state/store";
import { ErrorText } from "../ui/ErrorText";
import { useAnswer } from "../ui/useAnswer";
import { Arguments } from "./Arguments";
import { Comparison } from "./Comparison";
import { EditedResultControls } from "./EditedResultControls";
import { checkAgainst } from "./execution";
import type { Runner } from "./runner";
import { Verdict } from "./Verdict";

export function RunDrawer({ store, runner }: { store: Store; runner: Runner }) {
  const [signature, execution, error] = [
    runner.signature.value,
    runner.execution.value,
    runner.error.value,
  ];
  const analysis = store.frame.value?.analysis;
  return (
    <section class="drawer run" aria-label="Arguments and results">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="panel" tabIndex={0}>
        {signature && <Arguments runner={runner} signature={signature} />}
        {error && (
          <p class="message error" role="alert">
            <ErrorText error={error} isInText />
            {error.code === "bad-arguments" && (
              <button type="button" onClick={() => runner.setArguments(undefined)}>
                Use example arguments
              </button>
            )}
          </p>
        )}
        {execution && <Comparison execution={execution} />}
        {analysis && (!error || error.code === "bad-arguments") && (
          <Check store={store} analysis={analysis} runner={runner} />
        )}
        {analysis && <EditedResultControls store={store} analysis={analysis} />}
      </div>
    </section>
  );
}

function Check({ store, analysis, runner }: { store: Store; analysis: Analysis; runner: Runner }) {
  const after = store.edited.value?.text ?? analysis.trace.output;
  const ask = () => checkAgainst(store.checker, analysis, after);
  const { value: check, error } = useAnswer(ask, [analysis, after], () => store.checker.rest());
  if (!check) return <p>{error ? `Not checked: ${error}` : "Checking on generated inputs…"}</p>;
  const { coverage, counterexample } = check.functions[0] ?? {};
  const share = ({ covered, missed }: Coverage) => `${covered} of ${covered + missed.length}`;
  return (
    <div role="status">
      <h2>Check on generated inputs</h2>
      <Verdict check={check} analysis={analysis} />
      {counterexample ? (
        <p>
          With <code>{counterexample.arguments.join(" ") || "no arguments"}</code>.{" "}
          <button type="button" onClick={() => runner.runOn(counterexample.arguments)}>
            Run this input
          </button>
        </p>
      ) : (
        coverage && (
          <p>
            <small>
              They reached {share(coverage.before)} blocks before, and {share(coverage.after)}{" "}
              after. That is evidence, not proof.
            </small>
          </p>
        )
      )}
    </div>
  );
}
