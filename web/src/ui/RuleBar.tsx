// Offers to break the rule that a pass obeyed, or to get round it, and warns once one is broken.
// It stays for the whole pass, so that the graphs do not jump from step to step.
import { detailsOf } from "../engine/client";
import type { TracedRun } from "../engine/protocol";
import type { Runner } from "../run/runner";
import { forced, isForced, remedied, unforced } from "../state/forcing";
import type { Frame } from "../state/frame";
import type { Store } from "../state/store";
import { ForcedWarning } from "./ForcedWarning";
import { Prose } from "./Prose";

const refusingStep = ({ analysis, step }: Frame) =>
  analysis.trace.steps.findIndex((other) => other.isRefusal && other.result === step?.result);

export function RuleBar({ store, runner }: { store: Store; runner: Runner }) {
  const frame = store.frame.value;
  if (!frame) return null;
  if (frame.analysis.passes.some(isForced))
    return <Warning store={store} runner={runner} frame={frame} />;
  const run = frame.step && frame.analysis.trace.results[frame.step.result];
  const hasOffer = run && (run.ifForced || refusingStep(frame) >= 0) && !runner.isOpen.value;
  return hasOffer ? <Offers store={store} frame={frame} run={run} /> : null;
}

function Offers({ store, frame, run }: { store: Store; frame: Frame; run: TracedRun }) {
  const { analysis } = frame;
  const [earlier, pass] = [analysis.passes.slice(0, run.pass), analysis.passes[run.pass]];
  if (!pass) return null;
  const remedy = run.reason?.remedy;
  const applyRemedy = async (remedy: string) => {
    try {
      const named = { ...pass, loop: run.loop ?? undefined };
      const passes = await remedied(store.engine, analysis, earlier, named, remedy);
      if (store.analysis.value === analysis) store.choose(passes, { pass: earlier.length });
    } catch (error) {
      store.notice.value = detailsOf(error).message;
    }
  };
  const force = () => store.choose([...earlier, forced(pass)], { phase: frame.step?.phase });
  const refusal = refusingStep(frame);
  return (
    <section class="rule-bar" aria-label="Rules">
      <p>
        {refusal >= 0 ? (
          <button type="button" class="refused" onClick={() => store.go({ step: refusal })}>
            ✗ Refused at step {refusal + 1}
          </button>
        ) : (
          <Prose text={`What if this pass were to ${run.ifForced}?`} />
        )}
      </p>
      {remedy && (
        <button type="button" onClick={() => applyRemedy(remedy)}>
          Run <code>{remedy}</code> first
        </button>
      )}
      {run.ifForced && (
        <button type="button" onClick={force}>
          Do it anyway
        </button>
      )}
    </section>
  );
}

function Warning({ store, runner, frame }: { store: Store; runner: Runner; frame: Frame }) {
  const { passes, trace } = frame.analysis;
  const end = trace.steps.length - 1;
  return (
    <section class="rule-bar forced" aria-label="Rules">
      <p role="status">
        <ForcedWarning trace={trace} />
      </p>
      {!runner.isOpen.value && (
        <button
          type="button"
          aria-disabled={frame.position.step === end}
          onClick={() => store.go({ step: end })}
        >
          See the check
        </button>
      )}
      <button
        type="button"
        onClick={() => store.choose(passes.map(unforced), { phase: frame.step?.phase })}
      >
        Stop forcing
      </button>
    </section>
  );
}
