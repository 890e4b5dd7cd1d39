// One form of a pass in a loop's dialog: its field, whether it applies, and what it would cost.
import { useSignal } from "@preact/signals";
import { clonePass, NO_SETS } from "../cloner/sets";
import type { LoopSurvey, RunResult } from "../engine/protocol";
import { entryOf, type Form, filledIn, labelOf } from "../state/forms";
import { spellPass } from "../state/pipeline";
import type { Base } from "../state/scout";
import type { Store } from "../state/store";
import { Field } from "./Field";
import { Prose } from "./Prose";
import { useAnswer } from "./useAnswer";

interface Props {
  store: Store;
  base: Base;
  form: Form;
  header?: string;
  /** Missing until the survey is done. */
  loop?: LoopSurvey;
  onDone(): void;
}

export function Offer({ store, base, form, header, loop, onDone }: Props) {
  const entry = useSignal(entryOf(form));
  const pass = filledIn(form, entry.value, header ?? "");
  // The survey has tried the defaults. Anything else is tried as it is typed.
  const spelling = pass && spellPass({ ...pass, loop: undefined });
  const surveyed = loop?.passes.find(({ transform }) => transform === spelling);
  const mustTry = form.actsOnFunction || (loop !== undefined && !surveyed);
  const tried = useAnswer(
    () => (mustTry && pass ? store.scout.attempt(base, pass) : undefined),
    [base, header, spelling, mustTry],
  );
  const result = surveyed ?? tried.value;

  const kind = form.blank?.kind;
  const apply = ({ currentTarget: row }: { currentTarget: HTMLFormElement }) => {
    if (kind === "blocks") store.cloneByHand([...base.passes, clonePass(NO_SETS)]);
    else if (pass) store.choose([...base.passes, pass]);
    else return row.querySelector("input")?.focus();
    onDone();
  };
  return (
    <li class={result?.status}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          apply(event);
        }}
      >
        <button type="submit" title={`${form.spelling}: ${form.summary}`}>
          {labelOf(form)}
        </button>
        <span>
          {(kind === "number" || kind === "value") && (
            <Field
              store={store}
              kind={kind}
              label={`The ${kind === "number" ? form.blank?.key : kind} for ${labelOf(form)}`}
              entry={entry.value}
              onEntry={(typed) => {
                entry.value = typed;
              }}
            />
          )}
        </span>
        <span class="meaning">
          <Prose text={tried.error ?? whyNot(result) ?? form.summary} />
        </span>
        <span class="growth">
          {result?.status === "applied" && (result.growth > 0 ? `+${result.growth} ✓` : "✓")}
          {result?.status === "refused" && "✗"}
          {result?.status === "unchanged" && "–"}
        </span>
      </form>
    </li>
  );
}

export function whyNot(result: RunResult | undefined): string | undefined {
  if (result?.reason) return `Refused: ${result.reason.message}.`;
  return result?.status === "unchanged" ? (result.notes[0] ?? "Nothing to do.") : undefined;
}
