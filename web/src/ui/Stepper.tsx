// The step, its explanation, and the ways to move between steps.
import { useSignalEffect } from "@preact/signals";
import type { StepInfo } from "../engine/protocol";
import type { Runner } from "../run/runner";
import { FinishedVerdict } from "../run/Verdict";
import type { Frame } from "../state/frame";
import { following, preceding } from "../state/position";
import type { Store } from "../state/store";
import { toggleParts, togglePlay } from "./input";
import { Prose } from "./Prose";
import { Timeline } from "./Timeline";

const PLAY_INTERVAL_MS = 3000;

export function Stepper({ store, runner }: { store: Store; runner: Runner }) {
  useSignalEffect(() => {
    if (!store.isPlaying.value) return;
    const timer = setInterval(() => {
      store.isPlaying.value = store.next() && store.hasNext.value;
    }, PLAY_INTERVAL_MS);
    return () => clearInterval(timer);
  });
  const frame = store.frame.value;
  const steps = frame?.analysis.trace.steps ?? [];
  const position = frame?.position ?? { step: 0 };
  // These buttons are never disabled outright, which would take the keyboard's focus away.
  return (
    <section class="stepper" aria-label="Step">
      <div class="told">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        <div class="explanation" aria-live="polite" aria-atomic="true" tabIndex={0}>
          {frame &&
            (frame.step ? (
              <Explanation frame={frame} step={frame.step} />
            ) : (
              <NothingToShow frame={frame} />
            ))}
          <FinishedVerdict runner={runner} />
        </div>
        <div class="asides">
          {frame?.step && <Asides store={store} frame={frame} step={frame.step} />}
        </div>
      </div>
      <div class="transport">
        <button
          type="button"
          aria-label="Previous step"
          aria-disabled={!preceding(position)}
          onClick={store.previous}
        >
          ←
        </button>
        <button
          type="button"
          class="play"
          disabled={steps.length < 2 && !following(position, steps)}
          onClick={() => togglePlay(store)}
        >
          {store.isPlaying.value ? "Pause" : "Play"}
        </button>
        <button
          type="button"
          class="primary"
          aria-label="Next step"
          aria-disabled={!following(position, steps)}
          onClick={store.next}
        >
          Next →
        </button>
        {frame && steps.length > 0 && <Timeline store={store} frame={frame} />}
      </div>
    </section>
  );
}

function Explanation({ frame: { analysis, position }, step }: { frame: Frame; step: StepInfo }) {
  const { steps, results } = analysis.trace;
  const isFirstOfRun = steps[position.step - 1]?.result !== step.result;
  const notes = isFirstOfRun ? (results[step.result]?.notes ?? []) : [];
  const text =
    position.part === undefined
      ? [step.explanation, ...notes].join(" ")
      : (step.parts[position.part] ?? "");
  return (
    <>
      <h2>
        <span class="count">
          Step {position.step + 1} of {steps.length}
        </span>{" "}
        {step.title}
        {position.part !== undefined && (
          <span class="count">
            {" "}
            · {position.part + 1} of {step.parts.length}
          </span>
        )}
      </h2>
      <p>
        <Prose text={text} /> {step.upstream && <small class="upstream">({step.upstream})</small>}
      </p>
    </>
  );
}

function NothingToShow({ frame: { analysis } }: { frame: Frame }) {
  const notes = analysis.trace.results
    .flatMap((result) => result.notes)
    .slice(0, 1)
    .join("");
  const noLoop = `\`@${analysis.function}\` has no natural loop. A cycle with more than one way in is not one, and an optimizer may have removed yours.`;
  return (
    <>
      <h2>Nothing to step through</h2>
      <p>
        <Prose text={analysis.loops.length === 0 ? noLoop : notes || "Choose a transform above."} />
      </p>
    </>
  );
}

const PART_NAMES: Record<string, string> = {
  "remap-edges": "edge",
  "close-ssa": "value",
  canonicalize: "block",
};

function Asides({ store, frame, step }: { store: Store; frame: Frame; step: StepInfo }) {
  const broken = frame.details?.invariants?.filter(({ holds }) => !holds).length ?? 0;
  const part = PART_NAMES[step.phase] ?? "phi";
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
      {step.parts.length > 1 && (
        <button
          type="button"
          class="parts"
          aria-pressed={frame.position.part !== undefined}
          onClick={() => toggleParts(store)}
        >
          Go {part} by {part}
        </button>
      )}
    </>
  );
}
