// What a step shows beside its picture. It has the place of the "before" graph.
import type { Exhibit, Theme } from "../engine/protocol";
import { type Frame, stepKey } from "../state/frame";
import type { Workbench } from "../state/workbench";
import { Candidates } from "./Candidates";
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
  workbench: Workbench;
}

export function ExhibitPane({ frame, theme, workbench }: Props) {
  const hiddenKind = workbench.seating.hiddenExhibit;
  const exhibit = frame.step?.exhibit;
  if (!exhibit || frame.questions) return null;
  const isOpen = hiddenKind.value !== exhibit.kind;
  const toggle = () => {
    hiddenKind.value = isOpen ? exhibit.kind : undefined;
  };
  return (
    <section
      class={`exhibit ${exhibit.kind}`}
      data-shown={isOpen}
      aria-label={TITLES[exhibit.kind]}
    >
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
          <Contents workbench={workbench} frame={frame} theme={theme} exhibit={exhibit} />
        </div>
      )}
    </section>
  );
}

function Contents({ workbench, frame, theme, exhibit }: Props & { exhibit: Exhibit }) {
  switch (exhibit.kind) {
    case "candidates":
      return (
        <Candidates
          onRerun={(passes, landing) => workbench.choose(passes, landing)}
          frame={frame}
          {...exhibit}
        />
      );
    case "forests":
      return <Forests {...exhibit} />;
    case "iterations":
      return <Iterations space={exhibit} orders={frame.after.orders} theme={theme} />;
  }
}
