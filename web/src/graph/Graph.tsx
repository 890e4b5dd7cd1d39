// One side's graph, kept in step with the frames and its camera.
import { effect, type ReadonlySignal, untracked } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Theme } from "../engine/protocol";
import type { Analysis } from "../state/analysis";
import { Bearings } from "./Bearings";
import type { Camera, Shot } from "./camera";
import { lightLine } from "./lines";
import { light, type Pointed, unmarkPlaces } from "./pointing";
import { Scene } from "./scene";
import { isDrawnWhole, type Sight } from "./sight";

export type Shown = Shot & { analysis: Analysis };

interface Props {
  shown: ReadonlySignal<Shown | undefined>;
  camera: Camera;
  pointers: {
    pointed: ReadonlySignal<Pointed | undefined>;
    pointedLine: ReadonlySignal<number | undefined>;
  };
  theme: Theme;
  hasLinesOfC: boolean;
  label: string;
  onChooseLoop?(header: string): void;
  /** For a click on any block. `hasMore` says that it is folded, or that lines of it are left out. */
  onClickBlock?(name: string, hasMore: boolean): void;
  /** Drawn over the graph, and moved with it. */
  children?: ComponentChildren;
}

/** Ids mean the same in two frames only if both come from one text and one function. */
const isSameProgram = (a: Shown | undefined, b: Shown) =>
  a?.analysis.source === b.analysis.source &&
  a.analysis.dump === b.analysis.dump &&
  a.analysis.function === b.analysis.function;

export function Graph(props: Props) {
  const { shown, camera, pointers } = props;
  const svg = useRef<SVGSVGElement>(null);
  const lens = useRef<SVGGElement>(null);
  const root = useRef<SVGGElement>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    if (!svg.current || !lens.current || !root.current) return;
    const [view, scene] = [svg.current, new Scene(root.current)];
    const detach = camera.attach(view, lens.current);
    let drawn: Shown | undefined;
    let drawnSight: Sight | undefined;
    const draw = (next: Shown | undefined) => {
      const sight = camera.sight.peek();
      if (!next) return;
      const isNew = drawn?.picture !== next.picture;
      if (!isNew && (sight === drawnSight || isDrawnWhole(next.picture))) return;
      scene.show(next.picture, sight, isNew && isSameProgram(drawn, next));
      if (isNew) unmarkPlaces(view);
      light(view, pointers.pointed.peek());
      lightLine(view, pointers.pointedLine.peek());
      [drawn, drawnSight] = [next, sight];
    };
    const stops = [
      effect(() => {
        const next = shown.value;
        // The camera first chooses what is in sight.
        if (next) untracked(() => camera.follow(next));
        draw(next);
      }),
      // What the camera is only setting out towards can wait one paint.
      camera.sight.subscribe(() =>
        requestAnimationFrame(() => requestAnimationFrame(() => draw(drawn))),
      ),
      effect(() => lightLine(view, pointers.pointedLine.value)),
      detach,
    ];
    view.onclick = ({ target }) => {
      const hit = target instanceof Element && target.closest<SVGGElement>(".block, .region");
      const { loop, open, block } = hit ? hit.dataset : ({} as DOMStringMap);
      const name = open ?? block;
      if (loop !== undefined) latest.current.onChooseLoop?.(loop);
      else if (name !== undefined) latest.current.onClickBlock?.(name, open !== undefined);
    };
    return () => {
      for (const stop of stops) stop();
    };
  }, [pointers, camera, shown]);

  return (
    <div class="view">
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
      <Bearings camera={camera} />
    </div>
  );
}
