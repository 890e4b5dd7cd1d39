// The step, its explanation, and the ways to move between steps.
import type { StepInfo } from "../engine/protocol";
import type { Runner } from "../run/runner";
import { FinishedVerdict } from "../run/Verdict";
import { type Chapter, chapterAt, openingOf } from "../state/chapters";
import type { Frame } from "../state/frame";
import { following, preceding } from "../state/position";
import type { Store } from "../state/store";
import { toggleParts } from "./input";
import { Prose } from "./Prose";
import { Timeline } from "./Timeline";
import { Transport } from "./Transport";

const PLAY_INTERVAL_MS = 3000;
const TAGS: Partial<Record<Chapter["kind"], string>> = {
  lower: "lowering",
  prepare: "preparation",
};

export function Stepper({ store, runner }: { store: Store; runner: Runner }) {
  const frame = store.frame.value;
  const steps = frame?.analysis.trace.steps ?? [];
  const position = frame?.position ?? { step: 0 };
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
      <Transport
        sequence={store}
        unit="step"
        intervalMs={PLAY_INTERVAL_MS}
        isAtStart={!preceding(position)}
        isAtEnd={!following(position, steps)}
      >
        {frame && steps.length > 0 && (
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

function Explanation({ frame: { analysis, position }, step }: { frame: Frame; step: StepInfo }) {
  const { steps, results } = analysis.trace;
  const kind = chapterAt(steps, position.step)?.kind ?? "own";
  const opensRun = position.step === openingOf(steps, step.result);
  const idle = kind === "lower" ? ["After this, the pass finds nothing to do."] : [];
  const notes = opensRun ? [...idle, ...(results[step.result]?.notes ?? [])] : [];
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
        {step.title} {TAGS[kind] && <span class="tag">{TAGS[kind]}</span>}
        {position.part !== undefined && (
          <span class="count">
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

const PART_NAMES: Record<string, string> = {
  "remap-edges": "edge",
  "close-ssa": "value",
  canonicalize: "block",
  restructure: "change",
  hoist: "line",
  "replace-loads": "local",
  "fold-constants": "value",
  "repair-ssa": "value",
};

function Asides({ store, frame, step }: { store: Store; frame: Frame; step: StepInfo }) {
  const broken = frame.details?.invariants?.filter(({ holds }) => !holds).length ?? 0;
  const part = PART_NAMES[step.phase] ?? (/phis|clean-up/.test(step.phase) ? "phi" : "part");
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
