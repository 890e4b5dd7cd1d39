// One side's graph, kept in step with the frames and the camera.
import { effect, type ReadonlySignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Theme } from "../engine/protocol";
import type { Side } from "../run/execution";
import type { Frame } from "../state/frame";
import type { Camera } from "./camera";
import { lightLine } from "./lines";
import { light, type Pointed, unmarkPlaces } from "./pointing";
import { Scene } from "./scene";
import { isDrawnWhole, type Sight } from "./sight";

interface Props {
  side: Side;
  /** A frame comes here only after the camera has chosen what of it is in sight. */
  framed: ReadonlySignal<Frame | undefined>;
  camera: Camera;
  pointers: {
    pointed: ReadonlySignal<Pointed | undefined>;
    pointedLine: ReadonlySignal<number | undefined>;
  };
  theme: Theme;
  hasLinesOfC: boolean;
  label: string;
  onChooseLoop?(header: string): void;
  /** Drawn over the graph, and moved with it. */
  children?: ComponentChildren;
}

/** Ids mean the same in two frames only if both come from one text and one function. */
const isSameProgram = (a: Frame | undefined, b: Frame) =>
  a?.analysis.source === b.analysis.source &&
  a.analysis.dump === b.analysis.dump &&
  a.analysis.function === b.analysis.function;

export function Graph(props: Props) {
  const { side, framed, camera, pointers } = props;
  const svg = useRef<SVGSVGElement>(null);
  const lens = useRef<SVGGElement>(null);
  const root = useRef<SVGGElement>(null);
  const choose = useRef(props.onChooseLoop);
  choose.current = props.onChooseLoop;

  useLayoutEffect(() => {
    if (!svg.current || !lens.current || !root.current) return;
    const [view, scene] = [svg.current, new Scene(root.current)];
    const detach = camera.attach(view, lens.current, side === "before");
    let shown: Frame | undefined;
    let shownSight: Sight | undefined;
    const draw = () => {
      const [frame, sight] = [framed.peek(), camera.sight.peek()];
      if (!frame) return;
      const isNew = shown?.[side] !== frame[side];
      if (!isNew && (sight === shownSight || isDrawnWhole(frame[side]))) return;
      scene.show(frame[side], sight, isNew && isSameProgram(shown, frame));
      if (isNew) unmarkPlaces(view);
      shownSight = sight;
      light(view, pointers.pointed.peek());
      lightLine(view, pointers.pointedLine.peek());
      shown = frame;
    };
    const stop = effect(() => {
      const [frame] = [framed.value, camera.sight.value];
      // A new picture comes first. What the camera is only setting out towards can wait one paint.
      if (shown?.[side] !== frame?.[side]) draw();
      else requestAnimationFrame(() => requestAnimationFrame(draw));
    });
    const stopLighting = effect(() => lightLine(view, pointers.pointedLine.value));
    view.onclick = ({ target }) => {
      const header =
        target instanceof Element ? target.closest("[data-loop]")?.getAttribute("data-loop") : null;
      if (typeof header === "string") choose.current?.(header);
    };
    return () => {
      stop();
      stopLighting();
      detach();
    };
  }, [pointers, camera, side, framed]);

  return (
    <svg
      ref={svg}
      class="cfg"
      data-theme={props.theme}
      data-lines-of-c={props.hasLinesOfC}
      role="img"
      aria-label={props.label}
    >
      <g ref={lens}>
        <g ref={root} />
        {props.children}
      </g>
    </svg>
  );
}
