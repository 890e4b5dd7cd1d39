// What a step shows beside its picture. It lies over the "before" graph, so that nothing moves.
import { useSignal } from "@preact/signals";
import type { Exhibit } from "../engine/protocol";
import type { Frame } from "../state/frame";
import type { Store } from "../state/store";
import { Candidates } from "./Candidates";
import { Forests } from "./Forests";
import { Iterations } from "./Iterations";

const TITLES: Record<Exhibit["kind"], string> = {
  candidates: "Candidates",
  forests: "Loop forest",
  iterations: "Iteration space",
};

export function ExhibitPane({ store }: { store: Store }) {
  const hiddenKind = useSignal<Exhibit["kind"] | undefined>(undefined);
  const frame = store.frame.value;
  const exhibit = frame?.step?.exhibit;
  if (!frame || !exhibit || store.error.value) return null;
  const isOpen = hiddenKind.value !== exhibit.kind;
  // Another exhibit starts at its top, and its animation from the beginning.
  const moment = `${frame.analysis.trace.trace} ${frame.position.step}`;
  const toggle = () => {
    hiddenKind.value = isOpen ? exhibit.kind : undefined;
  };
  return (
    <section class={`exhibit ${exhibit.kind}`} aria-label={TITLES[exhibit.kind]}>
      <div class="bar">
        <h2>{TITLES[exhibit.kind]}</h2>
        <span class="spacer" />
        <button type="button" aria-expanded={isOpen} onClick={toggle}>
          {isOpen ? "Hide" : "Show"}
        </button>
      </div>
      {isOpen && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <div class="panel" tabIndex={0} key={moment}>
          <Contents store={store} frame={frame} exhibit={exhibit} />
        </div>
      )}
    </section>
  );
}

function Contents({ store, frame, exhibit }: { store: Store; frame: Frame; exhibit: Exhibit }) {
  switch (exhibit.kind) {
    case "candidates":
      return <Candidates store={store} frame={frame} {...exhibit} />;
    case "forests":
      return <Forests {...exhibit} />;
    case "iterations":
      return <Iterations space={exhibit} />;
  }
}
