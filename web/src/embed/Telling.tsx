// What an embed says about its step, and the controls that move on.
import { type Frame, stepKey } from "../state/frame";
import { following, preceding } from "../state/position";
import { Explanation, PartsButton } from "../ui/Explanation";
import { Prose } from "../ui/Prose";
import { PLAY_INTERVAL_MS, Transport } from "../ui/Transport";
import type { Session } from "./session";
import { useLazy } from "./useLazy";

interface Props {
  session: Session;
  frame: Frame;
  root: ShadowRoot;
}

export function Telling({ session, frame, root }: Props) {
  const { exercise } = session;
  const { step, position, questions, analysis } = frame;
  const { steps, results } = analysis.trace;
  const isExercise = exercise.isOn.value;
  const asking = useLazy(() => import("./asking").then((it) => it.styledIn(root)), isExercise);
  if (!step) {
    const notes = results.flatMap((it) => it.notes);
    return analysis.passes.length === 0 ? null : (
      <p class="telling">
        <Prose text={notes[0] ?? "These passes find nothing to do here."} />
      </p>
    );
  }
  return (
    <div class={isExercise ? "telling exercising" : "telling"}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="explanation" aria-live="polite" aria-atomic="true" tabIndex={0}>
        {questions ? (
          asking && <asking.Quiz key={stepKey(frame)} questions={questions} exercise={exercise} />
        ) : (
          <Explanation frame={frame} step={step} />
        )}
      </div>
      <Transport
        sequence={session}
        unit="step"
        intervalMs={PLAY_INTERVAL_MS}
        isAtStart={!preceding(position)}
        isAtEnd={!following(position, steps) && !questions}
      >
        {isExercise ? (
          asking && <asking.Score exercise={exercise} />
        ) : (
          <input
            type="range"
            aria-label="Step"
            min={1}
            max={steps.length}
            value={position.step + 1}
            onInput={({ currentTarget }) => session.go({ step: currentTarget.valueAsNumber - 1 })}
          />
        )}
        <span class="aside">
          {!questions && (
            <PartsButton step={step} position={position} onGo={(it) => session.go(it)} />
          )}
        </span>
      </Transport>
    </div>
  );
}
