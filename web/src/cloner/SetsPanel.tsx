// The selected blocks and the three sets of edges, and the presets that fill them in.
import { useSignal } from "@preact/signals";
import type { LoopSurvey } from "../engine/protocol";
import type { Store } from "../state/store";
import { Field } from "../ui/Field";
import { EDGE_SETS, type EdgeSet, haveSameMembers, needsBranch, type Sets } from "./sets";

interface Props {
  store: Store;
  sets: Sets;
  loops: LoopSurvey[];
  onChange(sets: Sets): void;
}

const MEANINGS: Record<EdgeSet, string> = {
  incoming: "from outside, into the copy",
  original: "from the original, into the copy",
  copy: "from the copy, back to the original",
};

export function SetsPanel({ store, sets, loops, onChange }: Props) {
  const picked = useSignal<string | undefined>(undefined);
  const loop = loops.find(({ header }) => header === picked.value) ?? loops[0];
  const members = (names: string[]) =>
    names.length > 0 ? names.map((name) => <code key={name}>{name}</code>) : <small>none</small>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="panel" tabIndex={0}>
      <p>
        Click the blocks to copy. Then click an edge’s dot to send it elsewhere. An edge between
        selected blocks exists twice, so it cycles: original, copy, both, none.
      </p>
      <div class="presets">
        {loop && <span>Fill in as for</span>}
        {loop?.presets.map((preset) => (
          <button
            type="button"
            key={preset.name}
            aria-pressed={haveSameMembers(preset, sets)}
            onClick={() => onChange(preset)}
          >
            {preset.name}
          </button>
        ))}
        {loops.length > 1 && (
          <select
            aria-label="The presets’ loop"
            onChange={(event) => {
              picked.value = event.currentTarget.value;
            }}
          >
            {loops.map(({ header }) => (
              <option key={header} value={header}>
                %{header}
              </option>
            ))}
          </select>
        )}
      </div>
      <dl>
        <div class="blocks">
          <dt>
            blocks <small>to copy</small>
          </dt>
          <dd>{members(sets.blocks)}</dd>
        </div>
        {EDGE_SETS.map((set) => (
          <div key={set} class={set}>
            <dt>
              {set} <small>{MEANINGS[set]}</small>
            </dt>
            <dd>{members(sets[set].map((edge) => edge.join(" → ")))}</dd>
          </div>
        ))}
      </dl>
      {sets.blocks.length > 0 && needsBranch(sets) && (
        <p>
          No edge leads to the copy, so a new branch will choose it: always, or on{" "}
          <Field
            store={store}
            kind="value"
            label="The value to branch on"
            entry={sets.on ?? ""}
            onEntry={(on) => onChange({ ...sets, on: on.trim().replace(/^%/, "") })}
          />
        </p>
      )}
    </div>
  );
}
