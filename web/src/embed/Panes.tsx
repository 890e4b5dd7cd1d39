// An embed's graphs. A narrow one shows one side at a time.
import { effect, useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { Theme } from "../engine/protocol";
import type { Camera } from "../graph/camera";
import { Graph } from "../graph/Graph";
import type { Side } from "../run/execution";
import type { Frame } from "../state/frame";
import type { Session } from "./session";

interface Props {
  session: Session;
  camera: Camera;
  theme: Theme;
  front: Side;
}

export function Panes({ session, camera, theme, front }: Props) {
  const framed = useSignal<Frame | undefined>(undefined);
  useLayoutEffect(
    () =>
      effect(() => {
        const frame = session.lastFrame.value;
        if (!frame) return;
        const isNewSubject = framed.peek()?.analysis.job.pipeline !== frame.analysis.job.pipeline;
        camera.follow(
          [frame.before, frame.after],
          isNewSubject,
          frame.step?.purpose === "concludes",
        );
        framed.value = frame;
      }),
    [session, camera, framed],
  );
  const frame = session.lastFrame.value;
  const sides: Side[] = frame?.step ? ["before", "after"] : ["after"];
  return (
    <div
      class="graphs"
      data-front={frame?.step ? front : "after"}
      data-stale={session.isStale.value || session.loadError.value !== undefined}
    >
      {sides.map((side) => (
        <div key={side} class={`pane ${side}`}>
          {frame?.step && <span class="side">{side === "before" ? "Before" : "After"}</span>}
          <Graph
            side={side}
            framed={framed}
            camera={camera}
            pointers={session}
            theme={theme}
            hasLinesOfC={frame?.analysis.language === "c"}
            label={`The control-flow graph ${side} this step`}
          />
        </div>
      ))}
    </div>
  );
}
