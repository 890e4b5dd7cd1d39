// What an embed says about its step, and the controls that move on.
import { Quiz } from "../exercise/Quiz";
import { Score } from "../exercise/Score";
import { FilesVerdict } from "../replay/Findings";
import { type Frame, stepKey } from "../state/frame";
import { following, preceding } from "../state/position";
import { Explanation, NoStep, PartsButton } from "../ui/Explanation";
import { PLAY_INTERVAL_MS, Transport } from "../ui/Transport";
import type { Session } from "./session";

interface Props {
  session: Session;
  frame: Frame;
}

export function Telling({ session, frame }: Props) {
  const { exercise } = session;
  const { step, position, questions, analysis } = frame;
  const { steps } = analysis.trace;
  const isExercise = exercise.isOn.value;
  if (steps.length === 0)
    return analysis.work.passes.length === 0 ? null : (
      <div class="telling">
        <div class="explanation">
          <NoStep frame={frame} />
        </div>
      </div>
    );
  return (
    <div class={isExercise ? "telling exercising" : "telling"}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="explanation" aria-live="polite" aria-atomic="true" tabIndex={0}>
        {questions ? (
          <Quiz key={stepKey(frame)} questions={questions} exercise={exercise} />
        ) : step ? (
          <Explanation frame={frame} step={step} />
        ) : (
          <NoStep frame={frame} />
        )}
        <FilesVerdict engine={session.engine} frame={frame} />
      </div>
      <Transport
        sequence={session}
        unit="step"
        intervalMs={PLAY_INTERVAL_MS}
        isAtStart={!preceding(position)}
        isAtEnd={!following(position, steps) && !questions}
      >
        {isExercise ? (
          <Score exercise={exercise} />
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
          {step && !questions && (
            <PartsButton step={step} position={position} onGo={(target) => session.go(target)} />
          )}
        </span>
      </Transport>
    </div>
  );
}
