// Drawn over a graph during a run: where control is, and how often it has been everywhere.
import type { Box } from "../graph/box";
import { boxOf, isSeam } from "../graph/shapes";
import type { Side } from "./execution";
import type { Runner } from "./runner";

/** The box of the block that a side is in. */
export function currentBox(runner: Runner, side: Side): Box | undefined {
  const { picture, run } = runner.execution.value?.[side] ?? {};
  const shape = picture?.shapes.find(
    ({ key }) => key === run?.path[(runner.tick.value?.[side] ?? 0) - 1]?.key,
  );
  return shape && boxOf(shape);
}

export function RunOverlay({ runner, side }: { runner: Runner; side: Side }) {
  const [shown, tick] = [runner.execution.value?.[side], runner.tick.value];
  if (!runner.isOpen.value || !shown || !tick) return null;
  const passed = shown.run.path.slice(0, tick[side]);
  const counts = new Map<string | null, number>();
  for (const key of passed.flatMap(({ key, edge }) => [key, edge]))
    counts.set(key, (counts.get(key) ?? 0) + 1);
  const now = passed.at(-1);
  const blockKeys = new Set(passed.map(({ key }) => key));
  const visited = shown.picture.shapes.filter(({ key }) => counts.has(key));
  const [anchorX, anchorY] = shown.picture.anchor;
  return (
    <g class="run-overlay" transform={`translate(${-anchorX} ${-anchorY})`}>
      {visited
        .filter(({ key }) => key === now?.edge)
        .map(({ key, points }) => (
          <polyline key={key} class="taken" points={points.join(" ")} />
        ))}
      {visited
        .filter(({ key }) => key === now?.key)
        .map(boxOf)
        .map(([x, y, width, height]) => (
          <rect
            key="here"
            class="here"
            x={x - 2}
            y={y - 2}
            width={width + 4}
            height={height + 4}
            rx={7}
          />
        ))}
      {visited.map((shape) => {
        const [x, y, width] = boxOf(shape);
        const count = counts.get(shape.key);
        return blockKeys.has(shape.key) ? (
          <g key={shape.key} class="block-count" transform={`translate(${x + width} ${y})`}>
            <rect x={-17} y={-13} width={30} height={17} rx={8} />
            <text x={-2} y={0}>
              {count}×
            </text>
          </g>
        ) : (
          // Between the blocks of a chain there is no room for it, and no need.
          !isSeam(shape) && (
            <text key={shape.key} class="edge-count" x={x + 4} y={y + 11}>
              {count}
            </text>
          )
        );
      })}
    </g>
  );
}
