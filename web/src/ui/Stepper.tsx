// The step, its explanation, and the ways to move between steps.
import type { StepInfo } from "../engine/protocol";
import { Quiz } from "../exercise/Quiz";
import { Score } from "../exercise/Score";
import type { Runner } from "../run/runner";
import { FinishedVerdict } from "../run/Verdict";
import { type Frame, stepKey } from "../state/frame";
import { following, preceding } from "../state/position";
import type { Store } from "../state/store";
import { Explanation, PartsButton } from "./Explanation";
import { Prose } from "./Prose";
import { Timeline } from "./Timeline";
import { PLAY_INTERVAL_MS, Transport } from "./Transport";

export function Stepper({ store, runner }: { store: Store; runner: Runner }) {
  const frame = store.frame.value;
  const steps = frame?.analysis.trace.steps ?? [];
  const position = frame?.position ?? { step: 0 };
  const { exercise } = store;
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
              <NothingToShow frame={frame} />
            ))}
          {!frame?.questions && <FinishedVerdict runner={runner} />}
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
        {exercise.isOn.value && <Score exercise={exercise} />}
        {frame && steps.length > 0 && !exercise.isOn.value && (
          <Timeline
            key={`${frame.analysis.function} ${frame.analysis.job.pipeline}`}
            store={store}
            frame={frame}
          />
        )}
      </Transport>
    </section>
  );
}

function NothingToShow({ frame: { analysis } }: { frame: Frame }) {
  const notes = analysis.trace.results
    .flatMap((result) => result.notes)
    .slice(0, 1)
    .join("");
  const noLoop = `\`@${analysis.function}\` has no natural loop. A cycle with more than one way in is not one, and an optimizer may have removed yours.`;
  const { results } = analysis.trace;
  const lacksLoop = analysis.loops.length === 0 && results.length === 0;
  const idle = results.length > 0 ? "These passes find nothing to do here. " : "";
  return (
    <>
      <h2>Nothing to step through</h2>
      <p>
        <Prose text={lacksLoop ? noLoop : notes || `${idle}Choose a transform above.`} />
      </p>
    </>
  );
}

function Asides({ store, frame, step }: { store: Store; frame: Frame; step: StepInfo }) {
  const broken = frame.details?.invariants?.filter(({ holds }) => !holds).length ?? 0;
  const show = (panel: "invariants" | "diff" | undefined) => () => {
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
        class={broken > 0 ? "verdict broken" : "verdict"}
        onClick={show("invariants")}
      >
        {broken === 0
          ? "✓ Invariants hold"
          : `✗ ${broken} ${broken === 1 ? "invariant" : "invariants"} broken`}
      </button>
      <PartsButton step={step} position={frame.position} onGo={(it) => store.go(it)} />
    </>
  );
}
