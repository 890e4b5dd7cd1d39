// The current pass as a few named chapters, with a tick for each step. The passes next to it are one button each.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { StepInfo } from "../engine/protocol";
import { chaptersOf } from "../state/chapters";
import { shortName } from "../state/forms";
import type { Frame } from "../state/frame";
import type { Store } from "../state/store";

/** How many passes are named on each side of the current one. The slider reaches the rest. */
const NEIGHBOURS = 2;

interface Props {
  store: Store;
  frame: Frame;
}

export function Timeline({ store, frame }: Props) {
  const { steps, results } = frame.analysis.trace;
  const [current, now] = [frame.step?.result ?? 0, frame.position.step];
  const starts = steps.flatMap(({ result }, index) =>
    Math.abs(result - current) <= NEIGHBOURS && steps[index - 1]?.result !== result
      ? [{ result, index: results[result]?.firstOwnStep ?? index }]
      : [],
  );
  const passButton = ({ result, index }: (typeof starts)[number]) => {
    const { pass = 0, loop = null, transform } = results[result] ?? {};
    const ran = frame.analysis.passes[pass];
    return (
      <li key={`pass ${result}`} class="pass">
        <button
          type="button"
          title={transform}
          aria-current={result === current}
          onClick={() => store.go({ step: index })}
        >
          {(ran ? shortName(ran) : "") + (loop === null ? "" : ` %${loop}`)}
        </button>
      </li>
    );
  };
  return (
    <Track store={store} frame={frame}>
      {starts.filter(({ result }) => result <= current).map(passButton)}
      {chaptersOf(steps, current).map((chapter) => (
        <li
          key={chapter.steps[0]?.index}
          class="chapter"
          style={{ "--steps": chapter.steps.length }}
        >
          <span class="caption">{chapter.name}</span>
          <ol class="ticks">
            {chapter.steps.map(({ step, index }) => (
              <Tick
                key={index}
                {...{ step, index, now }}
                onClick={() => store.go({ step: index })}
              />
            ))}
          </ol>
        </li>
      ))}
      {starts.filter(({ result }) => result > current).map(passButton)}
    </Track>
  );
}

/** A row that keeps the current step in view, and a slider over all steps. */
export function Track({ store, frame, children }: Props & { children: ComponentChildren }) {
  const [{ steps }, now] = [frame.analysis.trace, frame.position.step];
  const row = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    // Measuring forces a layout, so it waits for the one before the paint.
    const request = requestAnimationFrame(() => {
      const tick = row.current?.querySelector<HTMLElement>("[aria-current=step]");
      if (row.current && tick) keepInView(row.current, tick);
    });
    return () => cancelAnimationFrame(request);
  });

  return (
    <nav class="timeline" aria-label="Timeline">
      <ol ref={row} class="chapters">
        {children}
      </ol>
      <input
        type="range"
        aria-label="Scrub through the steps"
        aria-valuetext={`${now + 1}: ${frame.step?.title}`}
        min={0}
        max={steps.length - 1}
        value={store.position.value.step}
        onInput={(event) => store.go({ step: event.currentTarget.valueAsNumber })}
      />
    </nav>
  );
}

/** `scrollIntoView` would scroll the page too. */
function keepInView(list: HTMLElement, tick: HTMLElement): void {
  const [outer, inner] = [list.getBoundingClientRect(), tick.getBoundingClientRect()];
  if (inner.left < outer.left || inner.right > outer.right)
    list.scrollLeft += inner.left - outer.left - outer.width / 2;
}

function Tick(props: { step: StepInfo; index: number; now: number; onClick(): void }) {
  const { step, index, now, onClick } = props;
  return (
    <li>
      <button
        type="button"
        title={`${index + 1}. ${step.title}${step.isRefusal ? ": refused" : ""}`}
        aria-label={step.shortTitle}
        class={step.isRefusal ? "refusal" : index < now ? "past" : undefined}
        aria-current={index === now ? "step" : undefined}
        onClick={onClick}
      />
    </li>
  );
}
