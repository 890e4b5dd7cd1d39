// Takes the stepper's place during a run: each side's live values, and the ways to move.
import type { Picture, RunReply } from "../engine/protocol";
import { Name, Prose } from "../ui/Prose";
import { Transport } from "../ui/Transport";
import type { Runner } from "./runner";

const PLAY_INTERVAL_MS = 900;

export function RunBar({ runner }: { runner: Runner }) {
  const [execution, tick, index] = [runner.execution.value, runner.tick.value, runner.index.value];
  return (
    <section class="stepper" aria-label="Run">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="told live" aria-live="polite" tabIndex={0}>
        {execution && tick && (
          <>
            <Values side="Before" {...execution.before} passed={tick.before} />
            <Values side="After" {...execution.after} passed={tick.after} />
          </>
        )}
      </div>
      <Transport
        sequence={runner}
        unit="block"
        intervalMs={PLAY_INTERVAL_MS}
        isAtStart={index === 0}
        isAtEnd={!runner.hasNext.value}
      >
        <div class="timeline">
          <input
            type="range"
            aria-label="Scrub through the run"
            min={0}
            max={Math.max(0, runner.length.value - 1)}
            value={index}
            onInput={(event) => runner.go(event.currentTarget.valueAsNumber)}
          />
        </div>
        <button type="button" onClick={() => runner.setOpen(false)}>
          Back to steps
        </button>
      </Transport>
    </section>
  );
}

export function outcomeOf({ status, result, message, line }: RunReply): string {
  if (status === "returned") return result === null ? "returns" : `returns \`${result}\``;
  return line === null ? (message ?? status) : `${message} (line ${line})`;
}

function Values(props: { side: string; run: RunReply; picture: Picture; passed: number }) {
  const { side, run, picture, passed } = props;
  // For C, a value is called what the picture calls it.
  const words = new Map(Object.entries(picture.words).map(([word, name]) => [name, word]));
  const step = run.path[passed - 1];
  const ending = run.isPathCutShort
    ? `Only the first ${run.path.length} blocks can be played.`
    : `→ ${outcomeOf(run)}`;
  return (
    <div>
      <h2>
        <span class="count">{side}</span> {step && <Name name={step.block} />}{" "}
        {passed === run.path.length && <Prose text={ending} />}
      </h2>
      <ul>
        {step?.values
          .filter(({ isImplicit }) => !isImplicit)
          .map(({ name, value, from }) => (
            <li key={name} class={from === null ? undefined : "phi"}>
              <Name name={name} word={words.get(name)} /> = <code>{value}</code>
              {from !== null && <small> from %{from}</small>}
            </li>
          ))}
      </ul>
    </div>
  );
}
