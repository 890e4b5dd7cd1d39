// The function, the chain of passes, and the controls for the last pass.
import type { PassInfo } from "../engine/protocol";
import type { Pass } from "../state/pipeline";
import type { Store } from "../state/store";
import type { LoopChoice } from "./LoopDialog";

/** No header has this name, since a name never holds a quote. */
const EVERY_LOOP = '"';

export function passOf({ name, defaultCount }: PassInfo, loop: string | undefined): Pass {
  return { name, count: defaultCount ?? undefined, loop };
}

export function PipelineBar({
  store,
  onChooseLoop,
}: {
  store: Store;
  onChooseLoop(choice: LoopChoice): void;
}) {
  const analysis = store.analysis.value;
  const known = store.knownPasses.value;
  if (!analysis || !known[0]) return <div class="bar pipeline" />;
  const { passes, loops, functions } = analysis;
  const earlier = passes.slice(0, -1);
  const last = passes.at(-1) ?? passOf(known[0], undefined);
  const change = (pass: Pass) => store.choose([...earlier, pass]);
  const changeTransform = (name: string) => {
    const info = known.find((it) => it.name === name);
    if (info) change(passOf(info, last.loop));
  };
  const changeCount = (input: HTMLInputElement) =>
    input.reportValidity() && change({ ...last, count: input.valueAsNumber });
  const subject = last.loop ?? loops[0]?.name;

  return (
    <div class="bar pipeline">
      <label>
        <span>Function</span>
        <select
          value={analysis.function}
          onChange={(event) => store.choose([{ ...last, loop: "" }], event.currentTarget.value)}
        >
          {functions.map(({ name, loops }) => (
            <option key={name} value={name}>
              @{name}
              {loops.length === 0 && " (no loops)"}
            </option>
          ))}
        </select>
      </label>
      {earlier.map(({ name, count, loop }, index) => (
        <span class="chip" key={index}>
          {name}
          {count !== undefined && ` ×${count}`}
          {loop !== undefined && ` %${loop}`} →
        </span>
      ))}
      <label>
        <span>Loop</span>
        <select
          value={last.loop ?? EVERY_LOOP}
          onChange={({ currentTarget: { value } }) =>
            change({ ...last, loop: value === EVERY_LOOP ? undefined : value })
          }
        >
          {loops.map(({ name, depth }) => (
            <option key={name} value={name}>
              {"\u00a0\u00a0".repeat(Math.min(depth - 1, 8))}%{name}
            </option>
          ))}
          <option value={EVERY_LOOP}>every loop</option>
        </select>
      </label>
      <label>
        <span>Transform</span>
        <select value={last.name} onChange={(event) => changeTransform(event.currentTarget.value)}>
          {known.map(({ name, summary }) => (
            <option key={name} value={name} title={summary}>
              {name}
            </option>
          ))}
        </select>
      </label>
      {last.count !== undefined && (
        <label>
          <span>Count</span>
          <input
            type="number"
            required
            min={1}
            max={1_000_000}
            value={last.count}
            onChange={(event) => changeCount(event.currentTarget)}
          />
        </label>
      )}
      <button
        type="button"
        disabled={subject === undefined}
        onClick={() => subject !== undefined && onChooseLoop({ header: subject, side: "after" })}
      >
        Add a pass
      </button>
      <button
        type="button"
        disabled={store.undoable.value.length === 0}
        onClick={() => store.undo()}
      >
        Undo
      </button>
    </div>
  );
}
