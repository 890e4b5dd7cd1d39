// The timeline of a log. Passes that changed a loop have their names, and the others between them are folded.
import { useSignal } from "@preact/signals";
import type { StepInfo } from "../engine/protocol";
import type { Frame } from "../state/frame";
import { isSought } from "../state/replay";
import type { Store } from "../state/store";
import { Track } from "../ui/Timeline";

type Entry = [index: number, step: StepInfo];

/** Each is one pass that stands out, or a run of passes that do not. */
function groups(entries: Entry[], standsOut: (entry: Entry) => boolean): Entry[][] {
  const found: Entry[][] = [];
  for (const entry of entries) {
    const last = found.at(-1);
    if (last?.[0] && !standsOut(last[0]) && !standsOut(entry)) last.push(entry);
    else found.push([entry]);
  }
  return found;
}

const shortened = (title: string) => title.replace(/Pass\b| \(.*\)/g, "");

export function Passes({ store, frame }: { store: Store; frame: Frame }) {
  const opened = useSignal<number[]>([]);
  const [sought, now] = [store.passSought.value.trim(), frame.position.step];
  const entries = [...frame.analysis.trace.steps.entries()];
  const standsOut = ([index, step]: Entry) =>
    index === now ||
    opened.value.includes(index) ||
    (sought ? isSought(step, sought) : step.replayed?.changesLoop === true);

  const named = ([index, step]: Entry) => (
    <button
      type="button"
      class={step.replayed?.changesLoop ? "to-loop" : undefined}
      title={`${index + 1}. ${step.title}`}
      aria-current={index === now ? "step" : undefined}
      onClick={() => store.go({ step: index })}
    >
      {shortened(step.title)}
    </button>
  );
  const folded = (group: Entry[]) => (
    <button
      type="button"
      class="folded"
      aria-label={`${group.length} other ${group.length === 1 ? "pass" : "passes"}`}
      title={group.map(([, step]) => step.title).join(", ")}
      onClick={() => {
        opened.value = group.map(([index]) => index);
      }}
    >
      +{group.length}
    </button>
  );
  return (
    <Track store={store} frame={frame}>
      {sought && !entries.some(([, step]) => isSought(step, sought)) && (
        <li class="pass">No pass of that name changed this function.</li>
      )}
      {groups(entries, standsOut).map((group) => (
        <li key={group[0]?.[0]} class="pass replayed">
          {group[0] && standsOut(group[0]) ? named(group[0]) : folded(group)}
        </li>
      ))}
    </Track>
  );
}
