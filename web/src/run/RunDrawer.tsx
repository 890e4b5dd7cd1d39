// Beside the graphs during a run: the arguments, memory, what each side cost, and the check.
import type { Coverage } from "../engine/protocol";
import { Costs } from "../exhibit/Costs";
import type { Analysis } from "../state/analysis";
import type { Store } from "../state/store";
import { ErrorText } from "../ui/ErrorText";
import { Prose } from "../ui/Prose";
import { useAnswer } from "../ui/useAnswer";
import { Arguments } from "./Arguments";
import { Comparison } from "./Comparison";
import { EditedResultControls } from "./EditedResultControls";
import { checkAgainst, type Execution } from "./execution";
import { Memory } from "./Memory";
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
        {execution && analysis && <Results {...{ store, runner, analysis, execution }} />}
        {analysis && (!error || error.code === "bad-arguments") && (
          <Check store={store} analysis={analysis} runner={runner} />
        )}
        {analysis && <EditedResultControls store={store} analysis={analysis} />}
      </div>
    </section>
  );
}

function Results(props: {
  store: Store;
  runner: Runner;
  analysis: Analysis;
  execution: Execution;
}) {
  const { store, runner, analysis, execution } = props;
  const isEdited = store.edited.value !== undefined;
  const isPaidOff = analysis.passes.at(-1)?.name === store.payoff.value && !isEdited;
  return (
    <>
      <Agreement store={store} analysis={analysis} words={execution.before.run.arguments} />
      <Memory runner={runner} execution={execution} />
      <Comparison execution={execution} hasCosts={!isPaidOff} />
      {isPaidOff && (
        <Costs
          workbench={store}
          analysis={analysis}
          pass={analysis.passes.length - 1}
          words={execution.before.run.arguments}
        />
      )}
      {!isPaidOff && !isEdited && (
        <p>
          <button type="button" onClick={store.showPayoff}>
            Show the payoff
          </button>{" "}
          <small>These costs do not yet say what the transform earns.</small>
        </p>
      )}
    </>
  );
}

/** The check, on these very arguments. The run does not wait for it. */
function Agreement({
  store,
  analysis,
  words,
}: {
  store: Store;
  analysis: Analysis;
  words: string[];
}) {
  const after = store.edited.value?.text ?? analysis.trace.output;
  const ask = () => checkAgainst(store.meter, analysis, after, words);
  const { value: check, error } = useAnswer(ask, [analysis, after, words]);
  if (!check) return <p class="agreement">{error ? `Not compared: ${error}` : "Comparing…"}</p>;
  const { verdict, summary } = check;
  const detail = summary.replace(`${verdict}: `, "");
  const text = {
    "no-difference": "✓ Both agree on these arguments.",
    different: `✗ They differ on these arguments: ${detail}.`,
    inconclusive: `? These arguments decide nothing: ${detail}.`,
  };
  return (
    <p class={`agreement ${verdict}`}>
      <Prose text={text[verdict]} />
    </p>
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
