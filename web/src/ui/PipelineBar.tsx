// The function, the chain of passes, and the controls for the last pass.
import { useSignal, useSignalEffect } from "@preact/signals";
import { clonePass, NO_SETS } from "../cloner/sets";
import { ReplayBar } from "../replay/ReplayBar";
import {
  captionOf,
  entryOf,
  type Form,
  filledIn,
  formOf,
  labelOf,
  shortName,
} from "../state/forms";
import { spellPass } from "../state/pipeline";
import type { Store } from "../state/store";
import { Field } from "./Field";
import { FunctionMenu } from "./FunctionMenu";
import type { LoopChoice } from "./LoopDialog";
import { loopLabel } from "./loop-label";

/** No header has these names, since a name never holds a quote. */
const EVERY_LOOP = '"';
const GONE = '""';

interface Props {
  store: Store;
  onChooseLoop(choice: LoopChoice): void;
}

export function PipelineBar({ store, onChooseLoop }: Props) {
  const { canUndo, canRedo } = store.history;
  const analysis = store.analysis.value;
  // The menus are of the last text that could be read.
  const isOutdated = store.isStale.value && !store.analysisOfText.value;
  return (
    <div class="bar pipeline">
      <fieldset disabled={isOutdated}>
        {analysis?.replay ? (
          <ReplayBar store={store} analysis={analysis} replay={analysis.replay} />
        ) : (
          <Menus store={store} onChooseLoop={onChooseLoop} />
        )}
      </fieldset>
      <button
        type="button"
        aria-label="Undo"
        title="Undo (Ctrl+Z)"
        disabled={!canUndo.value}
        onClick={store.undo}
      >
        ↶
      </button>
      <button
        type="button"
        aria-label="Redo"
        title="Redo (Ctrl+Shift+Z)"
        disabled={!canRedo.value}
        onClick={store.redo}
      >
        ↷
      </button>
    </div>
  );
}

function Menus({ store, onChooseLoop }: Props) {
  /** A form that was picked, but cannot run until it is given a value. */
  const waiting = useSignal<Form | undefined>(undefined);
  useSignalEffect(() => {
    if (store.work.value || store.cloning.value) waiting.value = undefined;
  });
  const [analysis, forms, cloning] = [store.analysis.value, store.forms.value, store.cloning.value];
  if (!analysis || !forms[0]) return null;
  const { loops, functions } = analysis;
  // A pass that has lost its loop stays in the menus, so that it can be given another.
  const lost = analysis.waiting.slice(-1).map((pass) => ({ ...pass, loop: pass.loop && GONE }));
  const passes = cloning ?? [...analysis.passes, ...lost];
  const [earlier, last] = [
    passes.slice(0, -1),
    passes.at(-1) ?? { name: forms[0].name, parameters: {} },
  ];
  const lastForm = formOf(forms, last) ?? forms[0];
  const form = waiting.value ?? lastForm;
  const isUnchosen = passes.length === 0 && !waiting.value;
  const entry = entryOf(form, form === lastForm && passes.length > 0 ? last : undefined);
  // After a pass on the whole function, the analysis picks a loop.
  const loop = lastForm.actsOnFunction ? "" : last.loop;

  const change = (form: Form, entry: string, loop: string | undefined) => {
    const pass = filledIn(form, entry, loop === GONE ? "" : loop);
    if (pass) store.choose([...earlier, pass]);
    else if (form.blank?.kind === "blocks") store.cloneByHand([...earlier, clonePass(NO_SETS)]);
    else waiting.value = form;
  };
  const changeForm = (picked: Form | undefined) => {
    // Another form of the same pass keeps its count.
    const kept = picked?.name === last.name ? last : undefined;
    if (picked) change(picked, entryOf(picked, kept), loop);
  };

  return (
    <>
      <FunctionMenu
        functions={functions.map((info) => ({ ...info, hasLoop: info.loops.length > 0 }))}
        chosen={analysis.function}
        onChoose={(name) => store.chooseFunction(name)}
      />
      <div class="chips" hidden={earlier.length === 0}>
        {earlier.map((pass, index) => (
          <button
            type="button"
            class="chip"
            key={index}
            title={`Go back to ${spellPass(pass)}, and drop the passes after it`}
            onClick={() => store.choose(earlier.slice(0, index + 1))}
          >
            {shortName(pass)}
            {pass.loop !== undefined && ` %${pass.loop}`} →
          </button>
        ))}
      </div>
      {!form.actsOnFunction && (
        <label class="loop">
          <span>Loop</span>
          <select
            value={loop === "" ? loops[0]?.name : (loop ?? EVERY_LOOP)}
            onChange={({ currentTarget: { value } }) =>
              change(form, entry, value === EVERY_LOOP ? undefined : value)
            }
          >
            {loops.map(({ name, depth, line }) => (
              <option key={name} value={name}>
                {"\u00a0\u00a0".repeat(Math.min(depth - 1, 8))}
                {loopLabel(analysis, { name, line }, loops)}
              </option>
            ))}
            <option value={EVERY_LOOP}>every loop</option>
            {loop === GONE && (
              <option value={GONE} disabled>
                gone
              </option>
            )}
          </select>
        </label>
      )}
      <label class="transform">
        <span>Transform</span>
        <select
          value={isUnchosen ? "" : form.spelling}
          onChange={({ currentTarget: { value } }) =>
            changeForm(forms.find(({ spelling }) => spelling === value))
          }
        >
          {isUnchosen && (
            <option value="" disabled>
              choose a pass
            </option>
          )}
          {forms.map((offered) => (
            <option key={offered.spelling} value={offered.spelling} title={offered.summary}>
              {labelOf(offered)}
            </option>
          ))}
        </select>
      </label>
      {!isUnchosen && (form.blank?.kind === "number" || form.blank?.kind === "value") && (
        // biome-ignore lint/a11y/noLabelWithoutControl: Field is an input
        <label class={waiting.value && "waiting"}>
          <span>{captionOf(form.blank)}</span>
          <Field
            key={form.spelling}
            store={store}
            kind={form.blank.kind}
            entry={entry}
            onEntry={(entry, isFinal) => isFinal && change(form, entry, loop)}
          />
        </label>
      )}
      {form.blank?.kind === "blocks" && !cloning && (
        <button type="button" onClick={() => store.cloneByHand(passes)}>
          Edit the sets
        </button>
      )}
      <button
        type="button"
        disabled={cloning !== undefined}
        onClick={() => onChooseLoop({ header: analysis.passes.at(-1)?.loop, side: "after" })}
      >
        Add a pass
      </button>
    </>
  );
}
