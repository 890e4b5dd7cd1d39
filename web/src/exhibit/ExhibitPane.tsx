// What a step shows beside its picture. It has the place of the "before" graph.
import type { Exhibit, Theme } from "../engine/protocol";
import { type Frame, passOf, stepKey } from "../state/frame";
import type { Workbench } from "../state/workbench";
import { Candidates } from "./Candidates";
import { Costs } from "./Costs";
import { Drawings } from "./Drawings";
import { Forests } from "./Forests";
import { Iterations } from "./Iterations";
import { Statements } from "./Statements";
import { TableView } from "./TableView";

const TITLES = {
  candidates: "Candidates",
  forests: "Loop forest",
  iterations: "Iteration space",
  statements: "Dependence graph",
  tree: "Dominator tree",
  costs: "What was earned",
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
  const title = exhibit.kind === "table" ? exhibit.title : TITLES[exhibit.kind];
  const isOpen = hiddenKind.value !== exhibit.kind;
  const toggle = () => {
    hiddenKind.value = isOpen ? exhibit.kind : undefined;
  };
  return (
    <section class={`exhibit ${exhibit.kind}`} data-shown={isOpen} aria-label={title}>
      <div class="bar">
        <h2>{title}</h2>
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
    case "table":
      return <TableView table={{ ...exhibit, title: "" }} />;
    case "costs":
      return <Costs workbench={workbench} analysis={frame.analysis} pass={passOf(frame)} />;
    case "forests":
      return <Forests {...exhibit} />;
    case "tree":
      return <Drawings drawings={frame.after.orders} theme={theme} />;
    case "statements":
      return <Statements drawings={frame.after.orders} theme={theme} />;
    case "iterations":
      return <Iterations space={exhibit} orders={frame.after.orders} theme={theme} />;
  }
}
