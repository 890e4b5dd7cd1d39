// Where the cells and arrows of an iteration space stand.
import type { Axis, Cell, Space } from "../engine/protocol";
import type { Point } from "../graph/motion";

export const CELL_RADIUS = 11;
const PITCH = 42;
/** Room for the labels of the rows, and of the columns. */
const [LEFT, TOP] = [20, 16];
/** How far an arrow bends aside, to pass the cells between its ends. */
const BOW = 0.75 * PITCH;

export interface Grid {
  width: number;
  height: number;
  columns: { label: string; x: number }[];
  rows: { label: number; y: number }[];
  /** The rows that run together once they are jammed, and those that are left over. */
  groups: { top: number; height: number; isRemainder: boolean }[];
  cells: (Cell & { centre: Point })[];
  /** One for each pair of cells, however many dependences join them. */
  arrows: { path: string; head: string; isReversed: boolean }[];
}

const distinct = (numbers: number[]) => [...new Set(numbers)].sort((a, b) => a - b);

const labelOf = ({ first, step }: Axis, iteration: number) => first + iteration * step;

export function layOut(space: Space): Grid {
  const rows = distinct(space.cells.map(({ row }) => row));
  const inner = distinct(
    space.cells.filter((cell) => cell.stage === "sub").map((cell) => cell.column),
  );
  const labels = ["Fore", ...inner.map((column) => String(labelOf(space.axes[1], column))), "Aft"];
  const xOf = (place: number) => LEFT + (place + 0.5) * PITCH;
  const yOf = (row: number) => TOP + (rows.indexOf(row) + 0.5) * PITCH;
  const cells = space.cells.map((cell) => {
    const places = { fore: 0, sub: 1 + inner.indexOf(cell.column), aft: labels.length - 1 };
    return { ...cell, centre: [xOf(places[cell.stage]), yOf(cell.row)] satisfies Point };
  });

  const groups = new Map<number, Grid["groups"][number]>();
  for (const { row, isRemainder } of cells.filter(({ stage }) => stage === "fore")) {
    const key = Math.floor(row / space.factor);
    const group = groups.get(key) ?? { top: yOf(row) - PITCH / 2, height: 0, isRemainder };
    groups.set(key, { ...group, height: group.height + PITCH });
  }

  const arrows = new Map<string, Grid["arrows"][number]>();
  for (const { from, to, isReversed } of space.arrows) {
    const [start, end, key] = [cells[from], cells[to], `${from} ${to}`];
    if (start && end && !arrows.get(key)?.isReversed)
      arrows.set(key, { ...arrowBetween(start.centre, end.centre), isReversed });
  }
  return {
    width: LEFT + labels.length * PITCH + 2,
    height: TOP + rows.length * PITCH,
    columns: labels.map((label, place) => ({ label, x: xOf(place) })),
    rows: rows.map((row) => ({ label: labelOf(space.axes[0], row), y: yOf(row) })),
    groups: [...groups.values()],
    cells,
    // The reversed ones are painted last, on top.
    arrows: [...arrows.values()].sort((a, b) => Number(a.isReversed) - Number(b.isReversed)),
  };
}

/** The point `ahead` of `from` on the way to `to`, and `aside` from that line. */
function along([x, y]: Point, to: Point, ahead: number, aside = 0): Point {
  const length = Math.hypot(to[0] - x, to[1] - y);
  const [dx, dy] = [(to[0] - x) / length, (to[1] - y) / length];
  return [x + dx * ahead + dy * aside, y + dy * ahead - dx * aside];
}

function arrowBetween(from: Point, to: Point): { path: string; head: string } {
  const [across, down] = [Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1])];
  const length = Math.hypot(across, down);
  const crossesCell = length > 1.5 * PITCH && (across === 0 || down === 0 || across === down);
  const bend = along(from, to, length / 2, crossesCell ? BOW : 0);
  const [tip, neck] = [CELL_RADIUS + 1, CELL_RADIUS + 8];
  return {
    path: `M${along(from, bend, CELL_RADIUS)} Q${bend} ${along(to, bend, neck)}`,
    head: `M${along(to, bend, tip)} L${along(to, bend, neck, 3.5)} ${along(to, bend, neck, -3.5)}Z`,
  };
}
