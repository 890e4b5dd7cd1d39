// The step, its explanation, and the ways to move between steps.
import type { StepInfo } from "../engine/protocol";
import { Quiz } from "../exercise/Quiz";
import { Score } from "../exercise/Score";
import { Findings } from "../replay/Findings";
import { Passes } from "../replay/Passes";
import type { Runner } from "../run/runner";
import { FinishedVerdict } from "../run/Verdict";
import { type Frame, passOf, stepKey } from "../state/frame";
import { following, preceding } from "../state/position";
import type { Store } from "../state/store";
import type { PanelName } from "../state/view";
import { Explanation, NoStep, PartsButton } from "./Explanation";
import { Timeline } from "./Timeline";
import { PLAY_INTERVAL_MS, Transport } from "./Transport";

export function Stepper({ store, runner }: { store: Store; runner: Runner }) {
  const frame = store.frame.value;
  const steps = frame?.analysis.trace.steps ?? [];
  const position = frame?.position ?? { step: 0 };
  const { exercise } = store;
  const Line = frame?.analysis.replay ? Passes : Timeline;
  const isPayoff = frame && frame.analysis.passes[passOf(frame)]?.name === store.payoff.value;
  return (
    <section class={exercise.isOn.value ? "stepper exercising" : "stepper"} aria-label="Step">
      <div class="told">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        <div class="explanation" aria-live="polite" aria-atomic="true" tabIndex={0}>
          {frame &&
            (frame.questions ? (
              <Quiz key={stepKey(frame)} questions={frame.questions} exercise={exercise} />
            ) : frame.step ? (
              <Explanation frame={frame} step={frame.step} />
            ) : (
              <NoStep frame={frame} />
            ))}
          {frame?.analysis.replay && <Findings store={store} frame={frame} />}
          {frame && !frame.questions && !frame.analysis.replay && (
            <FinishedVerdict
              engine={store.checker}
              onUnwanted={() => store.checker.rest()}
              frame={frame}
              onRun={(failing) => (failing ? runner.runOn(failing) : runner.setOpen(true))}
              onPayoff={isPayoff ? undefined : store.showPayoff}
            />
          )}
          {frame?.step && !following(position, steps) && store.edited.value && (
            <p>This is what the passes made. Run and Share use the result as you have edited it.</p>
          )}
          {store.isStale.value && <p>There is nothing to show until the error is mended.</p>}
        </div>
        <div class="asides">
          {frame?.step && !frame.questions && (
            <Asides store={store} frame={frame} step={frame.step} />
          )}
        </div>
      </div>
      <Transport
        sequence={store}
        unit="step"
        intervalMs={PLAY_INTERVAL_MS}
        isAtStart={!preceding(position)}
        isAtEnd={!following(position, steps) && !frame?.questions}
      >
        {exercise.isOn.value && (
          <Score exercise={exercise} onStartAgain={() => store.startExerciseAgain()} />
        )}
        {frame && steps.length > 0 && !exercise.isOn.value && (
          <Line
            key={`${frame.analysis.function} ${frame.analysis.job.pipeline}`}
            store={store}
            frame={frame}
          />
        )}
      </Transport>
    </section>
  );
}

function Asides({ store, frame, step }: { store: Store; frame: Frame; step: StepInfo }) {
  const broken = frame.details?.invariants?.filter(({ holds }) => !holds).length ?? 0;
  const isRefused = frame.analysis.trace.results[step.result]?.status === "refused";
  const verdict =
    broken > 0
      ? `✗ ${broken} ${broken === 1 ? "invariant" : "invariants"} broken`
      : "✓ Invariants hold";
  // An exercise would give the refusal away.
  const showsRefusal =
    isRefused && (!store.exercise.isOn.value || step.isRefusal || step.purpose === "undoes");
  const show = (panel: PanelName | undefined) => () => {
    store.panel.value = panel;
  };
  return (
    <>
      <button
        type="button"
        aria-pressed={store.panel.value !== undefined}
        onClick={show(store.panel.value ? undefined : "diff")}
      >
        Details
      </button>
      <button
        type="button"
        class={broken > 0 || showsRefusal ? "verdict broken" : "verdict"}
        onClick={show(showsRefusal ? "checklist" : "invariants")}
      >
        {showsRefusal ? "✗ Why it is refused" : verdict}
      </button>
      <PartsButton step={step} position={frame.position} onGo={(target) => store.go(target)} />
    </>
  );
}
