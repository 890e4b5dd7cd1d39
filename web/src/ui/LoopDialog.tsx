// What is known about one loop, what applies to it, and why the rest does not.
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Summary } from "../engine/protocol";
import type { Analysis } from "../state/analysis";
import { shortName } from "../state/forms";
import type { Store } from "../state/store";
import { Dialog } from "./Dialog";
import { loopLabel } from "./loop-label";
import { Offer } from "./Offer";
import { Prose } from "./Prose";
import { useAnswer } from "./useAnswer";

export interface LoopChoice {
  /** Left out, any loop will do. */
  header?: string;
  /** A pass chosen on the input starts the pipeline afresh. One chosen on the result extends it. */
  side: "input" | "after";
  /** The function that must be on show first, if it may not be yet. */
  function?: string;
}

interface Props {
  store: Store;
  analysis: Analysis;
  choice: LoopChoice;
  onClose(): void;
}

export function LoopDialog({ store, analysis, choice, onClose }: Props) {
  const base = useMemo(
    () => ({ ...analysis, passes: choice.side === "input" ? [] : analysis.passes }),
    [analysis, choice],
  );
  const { value: loops, error } = useAnswer(() => store.scout.survey(base), [base]);
  useLayoutEffect(() => () => store.scout.rest(), [store]);
  const picked = useSignal(choice.header);
  const loop = loops?.find((surveyed) => surveyed.header === picked.value) ?? loops?.[0];
  const header = loops ? loop?.header : picked.value;
  const isGone = loops && picked.value !== undefined && header !== picked.value;
  const hasNoLoop = loops?.length === 0;

  const { collapsed } = store.view.value;
  const toggleCollapsed = (header: string) => {
    const others = collapsed.filter((other) => other !== header);
    store.setView({ collapsed: collapsed.includes(header) ? others : [...others, header] });
    onClose();
  };
  const line =
    analysis.language === "c" &&
    (loop ?? analysis.loops.find((known) => known.name === header))?.line;
  const title = line ? `The loop on line ${line}, at %${header}` : `The loop at %${header}`;
  return (
    <Dialog title={header === undefined ? "Add a pass" : title} onClose={onClose}>
      <div class="about-loop">
        <p>
          {isGone && <Prose text={`After these passes, \`%${picked.value}\` heads no loop. `} />}
          {loop && !isGone && base.passes.length > 0 && (
            <Prose text={`After \`${base.passes.map(shortName).join(", ")}\`: `} />
          )}
          {loop ? (
            <Facts induction={loop.induction} />
          ) : (
            <Prose text={error ?? (hasNoLoop ? "There is no loop." : "Trying each pass…")} />
          )}
        </p>
        {loops && loops.length > 1 && (
          <select
            aria-label="Which loop"
            value={header}
            onChange={(event) => {
              picked.value = event.currentTarget.value;
            }}
          >
            {loops.map(({ header, line }) => (
              <option key={header} value={header}>
                {loopLabel(analysis, { name: header, line }, loops)}
              </option>
            ))}
          </select>
        )}
        {header !== undefined && (
          <button type="button" onClick={() => toggleCollapsed(header)}>
            {collapsed.includes(header) ? "Expand this loop" : "Collapse this loop"}
          </button>
        )}
      </div>
      <h3 class="offers-heading">
        {choice.side === "input"
          ? "Start again from the input, with:"
          : "After the passes so far, go on with:"}
        <small>estimated growth, in instructions</small>
      </h3>
      <ul class="offers">
        {store.forms.value
          .filter((form) => form.actsOnFunction || !hasNoLoop)
          .map((form) => (
            <Offer key={form.spelling} {...{ store, base, form, header, loop }} onDone={onClose} />
          ))}
      </ul>
    </Dialog>
  );
}

function Facts({ induction: { recurrences, tripCount, whyUncounted } }: { induction: Summary }) {
  const counters = recurrences.map(
    ({ word, start, step }) => `\`${word}\` starts at \`${start}\` and steps by \`${step}\`.`,
  );
  return (
    <>
      <Prose text={counters.join(" ") || "Nothing changes by a fixed step."} /> The trip count is{" "}
      {tripCount?.hasOtherExits && "at most "}
      {tripCount ? <code>{tripCount.value}</code> : "unknown"}
      {whyUncounted && <Prose text={`: ${whyUncounted}`} />}
      {tripCount?.isExact === false && ", unless the counter wraps"}.
    </>
  );
}
