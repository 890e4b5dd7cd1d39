// Tells what of a picture is out of view: marks at the pane's edges, and a map of a large one.
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Picture } from "../engine/protocol";
import type { Box } from "./box";
import type { Camera } from "./camera";
import { boxOf } from "./shapes";
import { isBlock, isDrawnWhole } from "./sight";

/** Each has its arrow, the axis along which it lies from the middle, and the direction. */
const EDGES = [
  ["above", "↑", 1, -1],
  ["below", "↓", 1, 1],
  ["to the left", "←", 0, -1],
  ["to the right", "→", 0, 1],
] as const;

/** The map's largest size, and the least that a side may shrink to, in pixels. */
const [MAP_SIDE, LEAST_MAP_SIDE] = [130, 44];
/** These stand out on paper of either theme. */
const [BLOCK, NEWS, SCREEN] = ["#8691a0", "#e8730c", "#3b86f0"];

const middleOf = (box: Box, axis: 0 | 1) => box[axis] + box[axis === 0 ? 2 : 3] / 2;

export function Bearings({ camera }: { camera: Camera }) {
  const { picture, box: screen } = camera.viewed.value ?? {};
  const blocks = useMemo(() => picture?.shapes.filter(isBlock).map(boxOf) ?? [], [picture]);
  if (!picture || !screen) return null;
  const marks = EDGES.flatMap(([where, arrow, axis, direction]) => {
    const reach = screen[axis === 0 ? 2 : 3] / 2;
    const isBeyond = (box: Box) =>
      (middleOf(box, axis) - middleOf(screen, axis)) * direction > reach;
    const { length } = blocks.filter(isBeyond);
    const go = () => {
      const middle: [number, number] = [middleOf(screen, 0), middleOf(screen, 1)];
      middle[axis] += 1.5 * reach * direction;
      camera.lookAt(...middle);
    };
    const label = `${length} ${length === 1 ? "block" : "blocks"} ${where}`;
    return length === 0 ? [] : [{ where, label, text: `${arrow} ${length}`, go }];
  });
  if (marks.length === 0) return null;
  return (
    <>
      {marks.map(({ where, label, text, go }) => (
        <button
          type="button"
          key={where}
          class="beyond"
          data-where={where}
          aria-label={label}
          title={label}
          onClick={go}
        >
          {text}
        </button>
      ))}
      {!isDrawnWhole(picture) && <Minimap {...{ camera, picture, blocks, screen }} />}
    </>
  );
}

function Minimap(props: { camera: Camera; picture: Picture; blocks: Box[]; screen: Box }) {
  const { camera, picture, blocks, screen } = props;
  const [left, top, wide, tall] = picture.bounds;
  // A long function would be a hairline, so the map is stretched across.
  const side = (length: number) =>
    Math.max(LEAST_MAP_SIDE, Math.round((MAP_SIDE * length) / Math.max(wide, tall)));
  const [width, height] = [side(wide), side(tall)];
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const paint = canvas.current?.getContext("2d");
    if (!paint) return;
    const onMap = ([x, y, across, down]: Box): Box => [
      ((x - left) * width) / wide,
      ((y - top) * height) / tall,
      Math.max(1, (across * width) / wide),
      Math.max(0.5, (down * height) / tall),
    ];
    paint.clearRect(0, 0, width, height);
    paint.fillStyle = BLOCK;
    for (const block of blocks) paint.fillRect(...onMap(block));
    paint.lineWidth = 2;
    paint.strokeStyle = NEWS;
    if (picture.action) paint.strokeRect(...onMap(picture.action));
    paint.strokeStyle = SCREEN;
    paint.strokeRect(...onMap(screen));
  });
  const look = ({ buttons, offsetX, offsetY }: PointerEvent) => {
    if (buttons === 1)
      camera.lookAt(left + (offsetX * wide) / width, top + (offsetY * tall) / height);
  };
  return (
    <canvas
      ref={canvas}
      class="minimap"
      role="img"
      aria-label="Map of the whole function"
      {...{ width, height }}
      onPointerDown={look}
      onPointerMove={look}
    />
  );
}
