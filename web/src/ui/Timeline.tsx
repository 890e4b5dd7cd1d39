// The steps, grouped by pass. The current pass shows its phases.
import type { Frame } from "../state/frame";
import type { Store } from "../state/store";

/** How many passes are named on each side of the current one. The slider reaches the rest. */
const NEIGHBOURS = 2;

export function Timeline({ store, frame }: { store: Store; frame: Frame }) {
  const { steps, results } = frame.analysis.trace;
  const current = frame.step?.result ?? 0;
  const numbered = steps.flatMap((step, index) =>
    Math.abs(step.result - current) <= NEIGHBOURS ? [{ step, index }] : [],
  );
  const starts = numbered.filter(({ step, index }) => steps[index - 1]?.result !== step.result);
  const label = (result: number) => `${results[result]?.transform} %${results[result]?.loop}`;
  return (
    <nav class="timeline" aria-label="Timeline">
      <ol class="passes">
        {starts.map(({ step: { result }, index: first }) =>
          result === current ? (
            <li key={result} class="current">
              <span class="pass">{label(result)}</span>
              <ol class="phases">
                {numbered
                  .filter(({ step }) => step.result === result)
                  .map(({ step, index }) => (
                    <li key={index}>
                      <button
                        type="button"
                        title={step.title}
                        class={index < frame.position.step ? "past" : undefined}
                        aria-current={index === frame.position.step ? "step" : undefined}
                        onClick={() => store.go({ step: index })}
                      >
                        <span>{step.phase.replace("-", " ").replace("ssa", "SSA")}</span>
                      </button>
                    </li>
                  ))}
              </ol>
            </li>
          ) : (
            <li key={result}>
              <button
                type="button"
                class="pass"
                title={label(result)}
                onClick={() => store.go({ step: first })}
              >
                {label(result)}
              </button>
            </li>
          ),
        )}
      </ol>
      <input
        type="range"
        aria-label="Scrub through the steps"
        aria-valuetext={`${frame.position.step + 1}: ${frame.step?.title}`}
        min={0}
        max={steps.length - 1}
        value={store.position.value.step}
        onInput={(event) => store.go({ step: event.currentTarget.valueAsNumber })}
      />
    </nav>
  );
}
