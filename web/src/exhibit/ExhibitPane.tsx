// What a step shows beside its picture. It lies over the "before" graph, so that nothing moves.
import { useSignal } from "@preact/signals";
import type { Exhibit, Theme } from "../engine/protocol";
import { type Frame, stepKey } from "../state/frame";
import { Candidates, type Rerun } from "./Candidates";
import { Forests } from "./Forests";
import { Iterations } from "./Iterations";

const TITLES: Record<Exhibit["kind"], string> = {
  candidates: "Candidates",
  forests: "Loop forest",
  iterations: "Iteration space",
};

interface Props {
  frame: Frame;
  theme: Theme;
  onRerun: Rerun;
}

export function ExhibitPane({ frame, theme, onRerun }: Props) {
  const hiddenKind = useSignal<Exhibit["kind"] | undefined>(undefined);
  const exhibit = frame.step?.exhibit;
  if (!exhibit || frame.questions) return null;
  const isOpen = hiddenKind.value !== exhibit.kind;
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
        <div class="panel" tabIndex={0} key={stepKey(frame)}>
          <Contents onRerun={onRerun} frame={frame} theme={theme} exhibit={exhibit} />
        </div>
      )}
    </section>
  );
}

function Contents({ onRerun, frame, theme, exhibit }: Props & { exhibit: Exhibit }) {
  switch (exhibit.kind) {
    case "candidates":
      return <Candidates onRerun={onRerun} frame={frame} {...exhibit} />;
    case "forests":
      return <Forests {...exhibit} />;
    case "iterations":
      return <Iterations space={exhibit} theme={theme} />;
  }
}
