// The graphs and the step's exhibit, for the playground and for an embed.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Theme } from "../engine/protocol";
import { ExhibitPane } from "../exhibit/ExhibitPane";
import { Camera } from "../graph/camera";
import type { Side } from "../run/execution";
import type { Workbench } from "../state/workbench";
import { Splitter } from "./Splitter";
import { comparing, exhibitWidth, isNarrow, type Seats, seatsOf } from "./space";

interface Props {
  workbench: Workbench;
  /** That of "After". */
  camera: Camera;
  theme: Theme;
  /** Both graphs are the subject, as in a run. */
  isComparing?: boolean;
  isStale: boolean;
  /** A pane's bar and its graph. */
  pane(side: Side, camera: Camera, seats: Seats): ComponentChildren;
  /** Messages, which float over the graphs. */
  children: ComponentChildren;
}

const NO_BEFORE: Seats = { before: "closed", beforeWidth: 0 };

export function seatsOn(workbench: Workbench, isComparing = false): Seats {
  const [space, frame] = [workbench.seating.space.value, workbench.lastFrame.value];
  if (!space || !frame) return NO_BEFORE;
  // With no step, an embed has nothing to compare.
  if (!isComparing) return frame.step || !workbench.isGuest ? seatsOf(space, frame) : NO_BEFORE;
  return seatsOf(comparing(space), { ...frame, step: undefined });
}

export function Stage(props: Props) {
  const { workbench, camera, theme, isComparing, isStale, pane, children } = props;
  const { seating } = workbench;
  const cameraBefore = useMemo(() => new Camera(workbench, camera), [workbench, camera]);
  const [stage, ruler] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  useLayoutEffect(() => {
    const [wide, tall] = [stage.current, ruler.current];
    if (!wide || !tall) return;
    const measure = () =>
      seating.measure(
        [wide.clientWidth, tall.clientHeight],
        Number.parseFloat(getComputedStyle(tall).fontSize),
      );
    const observer = new ResizeObserver(measure);
    observer.observe(wide);
    observer.observe(tall);
    measure();
    return () => observer.disconnect();
  }, [seating]);

  const space = seating.space.value;
  const frame = isComparing || isStale ? undefined : workbench.frame.value;
  const seats = seatsOn(workbench, isComparing);
  const beside = space && frame && !frame.questions ? exhibitWidth(space, frame.step) : 0;
  // An observer would tell the cameras only after this picture has been counted as shown.
  useLayoutEffect(() => {
    camera.measure();
    cameraBefore.measure();
  }, [seats.before, seats.beforeWidth, beside]);

  // A page may have many embeds, and landmarks need names of their own.
  const role = workbench.isGuest ? "group" : undefined;
  const resizeBefore = (share: number) => {
    seating.beforeShare.value = share;
    seating.before.value = "beside";
  };
  return (
    <div
      ref={stage}
      class={space && isNarrow(space) ? "stage narrow" : "stage"}
      style={{ "--before": `${seats.beforeWidth}px`, "--exhibit": `${beside}px` }}
    >
      {frame && <ExhibitPane workbench={workbench} frame={frame} theme={theme} />}
      <div class="graphs" data-before={seats.before} data-stale={isStale}>
        <div ref={ruler} class="ruler" />
        <section role={role} class="pane before" aria-label="Before">
          {seats.before !== "closed" && pane("before", cameraBefore, seats)}
        </section>
        {space && seats.beforeWidth > 0 && (
          <Splitter
            name="Before"
            pane="left"
            share={seats.beforeWidth / space.size[0]}
            limits={[0.2, 0.65]}
            onResize={resizeBefore}
          />
        )}
        <section role={role} class="pane after" aria-label="After">
          {pane("after", camera, seats)}
        </section>
      </div>
      {children}
    </div>
  );
}
