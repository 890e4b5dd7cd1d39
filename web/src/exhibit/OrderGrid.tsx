// An iteration space, with its cells numbered in one order of execution.
import type { Theme } from "../engine/protocol";
import { CELL_RADIUS, type Grid } from "./grid";

interface Props {
  grid: Grid;
  order: "original" | "jammed";
  /** How many cells have run. */
  clock: number;
  theme: Theme;
}

export function OrderGrid({ grid, order, clock, theme }: Props) {
  const { width, height } = grid;
  const isJammed = order === "jammed";
  const description = isJammed
    ? "Each group of rows runs column by column."
    : "The iterations run row by row.";
  return (
    <svg
      class={`cfg order ${order}`}
      data-theme={theme}
      viewBox={`0 0 ${width} ${height}`}
      role="img"
      aria-label={description}
    >
      {isJammed &&
        grid.groups.map(({ top, height, isRemainder }) => (
          <rect
            key={top}
            class={isRemainder ? "group remainder" : "group"}
            x={1}
            y={top + 3}
            width={width - 2}
            height={height - 6}
            rx={8}
          />
        ))}
      {grid.columns.map(({ label, x }) => (
        <text key={label} x={x} y={8}>
          {label}
        </text>
      ))}
      {grid.rows.map(({ label, y }) => (
        <text key={label} x={13} y={y}>
          {label}
        </text>
      ))}
      {grid.cells.map(({ stage, centre, turn }, index) => {
        const number = 1 + (isJammed ? turn : index);
        const isNow = number === clock && clock < grid.cells.length;
        const state = isNow ? "now" : number > clock ? "waiting" : "done";
        return (
          <g key={index} class={`cell ${stage} ${state}`} transform={`translate(${centre})`}>
            <circle r={CELL_RADIUS} />
            <text>{number}</text>
          </g>
        );
      })}
      {grid.arrows.map(({ path, head, isReversed }) => (
        <g key={path} class={isJammed && isReversed ? "arrow reversed" : "arrow"}>
          <path d={path} />
          <path class="head" d={head} />
        </g>
      ))}
    </svg>
  );
}
