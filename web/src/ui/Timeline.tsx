// The steps of the current pass, in chapters, and below them the passes and a slider.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { StepInfo } from "../engine/protocol";
import { type Chapter, chaptersOf, isPreliminary } from "../state/chapters";
import { shortName } from "../state/forms";
import type { Frame } from "../state/frame";
import type { Store } from "../state/store";

/** How many passes are named on each side of the current one. The slider reaches the rest. */
const NEIGHBOURS = 2;
/** In a longer run, the steps that all transforms share show only their numbers. */
const MOST_NAMED = 11;
/** In a longer run, the row scrolls, since its names would shrink to a letter each. */
const MOST_FITTED = 20;

const CAPTIONS: Record<Chapter["kind"], string> = {
  lower: "lower",
  prepare: "prepare",
  clone: "clone",
  own: "",
};

const isFoldable = (chapter: Chapter) => isPreliminary(chapter) && chapter.steps.length > 1;
const holds = ({ steps }: Chapter, step: number) => steps.some(({ index }) => index === step);

export function Timeline({ store, frame }: { store: Store; frame: Frame }) {
  const { steps, results } = frame.analysis.trace;
  const [current, now] = [frame.step?.result ?? 0, frame.position.step];
  const chapters = chaptersOf(steps, current);
  const [isUnfolded, setUnfolded] = useState(false);
  const isInFold = chapters.some((chapter) => isFoldable(chapter) && holds(chapter, now));
  // It stays open afterwards, so that no button moves from under the pointer.
  useLayoutEffect(() => {
    if (isInFold) setUnfolded(true);
  }, [isInFold]);
  const isFolded = (chapter: Chapter) => !isUnfolded && isFoldable(chapter);
  const { length } = chapters.flatMap((chapter) => (isFolded(chapter) ? [] : chapter.steps));
  const isLong = length > MOST_NAMED;
  const isNumbered = (chapter: Chapter) =>
    chapter.kind !== "own" &&
    !isFoldable(chapter) &&
    (isLong || (isPreliminary(chapter) && chapters.some(isFolded)));
  const starts = steps.flatMap(({ result }, index) =>
    Math.abs(result - current) <= NEIGHBOURS && steps[index - 1]?.result !== result
      ? [{ result, index: results[result]?.firstOwnStep ?? index }]
      : [],
  );
  const label = (result: number) => {
    const { pass = 0, loop = null } = results[result] ?? {};
    const ran = frame.analysis.passes[pass];
    return (ran ? shortName(ran) : "") + (loop === null ? "" : ` %${loop}`);
  };
  const row = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    // Measuring forces a layout, and only a long run can overflow.
    if (isLong) row.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  });

  return (
    <nav class="timeline" aria-label="Timeline">
      <ol ref={row} class={length > MOST_FITTED ? "chapters scrolling" : "chapters"}>
        {chapters.map((chapter) => {
          const { kind, steps } = chapter;
          return (
            <li key={steps[0]?.index} class={isNumbered(chapter) ? `${kind} numbered` : kind}>
              <span class="caption">{CAPTIONS[kind]}</span>
              <ol class="phases">
                {isFoldable(chapter) && (
                  <li class="fold">
                    <Fold chapter={chapter} isOpen={isUnfolded} now={now} onToggle={setUnfolded} />
                  </li>
                )}
                {!isFolded(chapter) &&
                  steps.map(({ step, index }) => (
                    <li key={index}>
                      <Phase
                        step={step}
                        index={index}
                        now={now}
                        onClick={() => store.go({ step: index })}
                      />
                    </li>
                  ))}
              </ol>
            </li>
          );
        })}
      </ol>
      <div class="scrubber">
        <ol class="passes">
          {starts.map(({ result, index }) => (
            <li key={result}>
              <button
                type="button"
                title={results[result]?.transform}
                aria-current={result === current}
                onClick={() => store.go({ step: index })}
              >
                {label(result)}
              </button>
            </li>
          ))}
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
      </div>
    </nav>
  );
}

function Fold({
  chapter,
  isOpen,
  now,
  onToggle,
}: {
  chapter: Chapter;
  isOpen: boolean;
  now: number;
  onToggle(isOpen: boolean): void;
}) {
  const name = chapter.kind === "lower" ? "Lowering" : "Preparation";
  const count = `${chapter.steps.length} steps`;
  return (
    <button
      type="button"
      title={`${isOpen ? "Fold" : "Unfold"} ${name.toLowerCase()}`}
      aria-label={`${name}, ${count}`}
      aria-expanded={isOpen}
      aria-current={!isOpen && holds(chapter, now) ? "step" : undefined}
      onClick={() => onToggle(!isOpen)}
    >
      {isOpen ? "◂" : `${count} ▸`}
    </button>
  );
}

function Phase({
  step,
  index,
  now,
  onClick,
}: {
  step: StepInfo;
  index: number;
  now: number;
  onClick(): void;
}) {
  const name = step.shortTitle;
  return (
    <button
      type="button"
      title={step.isRefusal ? `${step.title}: refused` : step.title}
      aria-label={name}
      data-number={index + 1}
      class={step.isRefusal ? "refusal" : index < now ? "past" : undefined}
      aria-current={index === now ? "step" : undefined}
      onClick={onClick}
    >
      <span>{step.isRefusal ? `✗ ${name}` : name}</span>
    </button>
  );
}
