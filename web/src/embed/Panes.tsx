// An embed's stage: its graphs, with no controls of their own.
import { useComputed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Theme } from "../engine/protocol";
import type { Camera } from "../graph/camera";
import { Graph } from "../graph/Graph";
import type { Side } from "../run/execution";
import { Stage } from "../stage/Stage";
import { shownOf } from "../stage/shown";
import type { Session } from "./session";

interface Props {
  session: Session;
  camera: Camera;
  theme: Theme;
}

export function Panes({ children, ...props }: Props & { children: ComponentChildren }) {
  const { session, theme } = props;
  return (
    <Stage
      workbench={session}
      camera={props.camera}
      theme={theme}
      isStale={session.isStale.value || session.loadError.value !== undefined}
      pane={(side, camera, seats) => (
        <>
          {seats.before !== "closed" && (
            <span class="side">{side === "before" ? "Before" : "After"}</span>
          )}
          <SideGraph {...props} side={side} camera={camera} />
        </>
      )}
    >
      {children}
    </Stage>
  );
}

function SideGraph({ session, camera, theme, side }: Props & { side: Side }) {
  const shown = useComputed(() => shownOf(session.lastFrame.value, side));
  return (
    <Graph
      shown={shown}
      camera={camera}
      pointers={session}
      theme={theme}
      hasLinesOfC={session.analysis.value?.language === "c" && !session.analysis.value.replay}
      label={`The control-flow graph ${side} this step`}
      onClickBlock={side === "after" ? session.toggleBlock : undefined}
    />
  );
}
