// A graph whose blocks and edges are controls, for the pointer and for the keyboard.
import { effect } from "@preact/signals";
import { Fragment } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Picture } from "../engine/protocol";
import { type Box, grown } from "../graph/box";
import type { Camera } from "../graph/camera";
import { lightLine } from "../graph/lines";
import { Scene } from "../graph/scene";
import { blocksOf, type DrawnEdge } from "../graph/shapes";
import type { Store } from "../state/store";
import { theme } from "../state/theme";
import { ViewControls } from "../ui/ViewControls";
import { cycleEdge, type Edge, kindOf, type Sets, setsWith, toggleBlock } from "./sets";

interface Props {
  store: Store;
  camera: Camera;
  picture?: Picture;
  sets: Sets;
  onChange(sets: Sets): void;
}

/** How far below its block an edge's dot sits. */
const DOT_DROP = 7;

export function PickingGraph({ store, camera, picture, sets, onChange }: Props) {
  const svg = useRef<SVGSVGElement>(null);
  const lens = useRef<SVGGElement>(null);
  const root = useRef<SVGGElement>(null);
  useLayoutEffect(() => {
    if (svg.current && lens.current) return camera.attach(svg.current, lens.current);
  }, [camera]);
  useLayoutEffect(() => {
    if (!root.current || !picture) return;
    root.current.replaceChildren();
    const scene = new Scene(root.current);
    camera.follow({ picture, subject: "", isResult: false });
    camera.refocus();
    return effect(() => scene.show(picture, camera.sight.value, false));
  }, [camera, picture]);
  useLayoutEffect(
    () =>
      effect(() => {
        if (svg.current) lightLine(svg.current, store.pointedLine.value);
      }),
    [store],
  );
  const blocks = useMemo(() => picture && blocksOf(picture), [picture]);

  const control = (box: Box, press: () => void) => ({
    tabindex: 0,
    onClick: press,
    onKeyDown: (event: KeyboardEvent) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      press();
    },
    onFocus: ({ currentTarget }: { currentTarget: Element }) =>
      currentTarget.matches(":focus-visible") && camera.reveal(box),
  });
  const edgeControl = ({ key, from, to, points }: DrawnEdge) => {
    const edge: Edge = [from, to];
    const [kind, chosen] = [kindOf(sets, edge), setsWith(sets, edge)];
    const [x, top] = points[0] ?? [0, 0];
    const y = top + DOT_DROP;
    const state = chosen.length > 0 ? `in ${chosen.join(" and ")}` : "not remapped";
    return (
      kind && (
        // biome-ignore lint/a11y/useSemanticElements: SVG has no button
        <g
          key={key}
          role="button"
          class={`pick-edge ${chosen.map((set) => `in-${set}`).join(" ")}`}
          aria-label={`The ${kind} edge ${from} → ${to}: ${state}`}
          {...control(grown([x, y, 0, 0], 20), () => onChange(cycleEdge(sets, edge)))}
        >
          <polyline class="reach" points={points.join(" ")} />
          <polyline points={points.join(" ")} />
          <circle cx={x} cy={y} r={7} />
          <text x={x} y={y + 3.5}>
            {chosen.map((set) => set[0]?.toUpperCase()).join("")}
          </text>
        </g>
      )
    );
  };

  const [anchorX, anchorY] = picture?.anchor ?? [0, 0];
  return (
    <div class="graphs">
      <section class="pane picking" aria-label="Clone by hand">
        <div class="bar">
          <h2>Clone by hand</h2>
          <span class="spacer" />
          <ViewControls store={store} camera={camera} />
        </div>
        {/* biome-ignore lint/a11y/useSemanticElements: SVG has no fieldset */}
        <svg
          ref={svg}
          class="cfg"
          data-theme={theme.value}
          data-lines-of-c={store.analysisOfText.value?.language === "c"}
          role="group"
          aria-label="The graph"
        >
          <g ref={lens}>
            {/* biome-ignore lint/a11y/noAriaHiddenOnFocusable: the controls over it name its blocks */}
            <g ref={root} aria-hidden="true" />
            <g transform={`translate(${-anchorX} ${-anchorY})`}>
              {blocks?.map(({ name, box, edges }) => (
                <Fragment key={name}>
                  {/* biome-ignore lint/a11y/useSemanticElements: SVG has no checkbox */}
                  <rect
                    class="pick-block"
                    role="checkbox"
                    aria-checked={sets.blocks.includes(name)}
                    aria-label={`Block ${name}`}
                    {...{ x: box[0], y: box[1], width: box[2], height: box[3], rx: 5 }}
                    {...control(box, () => onChange(toggleBlock(sets, name)))}
                  />
                  {edges.map(edgeControl)}
                </Fragment>
              ))}
            </g>
          </g>
        </svg>
      </section>
    </div>
  );
}
