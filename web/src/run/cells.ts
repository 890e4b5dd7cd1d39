// Puts the arrays of two runs side by side, as they are at one moment.
import type { RunReply } from "../engine/protocol";
import type { Tick } from "./align";
import type { Execution, Side } from "./execution";

export const SIDES: Side[] = ["before", "after"];

export interface Cell {
  name: string;
  /** What its name has after that of its row, such as `[3]`. */
  column: string;
  start: string;
  end: Record<Side, string>;
}

export interface Grid {
  name: string;
  rows: { name: string; cells: Cell[] }[];
  isWritten: boolean;
  /** The cells that end differently. */
  differing: Cell[];
  isCutShort: boolean;
}

/** One side may reach cells that the other does not. Those stay as they were. Written arrays come first. */
export function gridsOf(execution: Execution): Grid[] {
  const arrays = new Map<string, Map<string, Map<string, Cell>>>();
  const cutShort = new Set<string>();
  for (const side of SIDES)
    for (const array of execution[side].run.arrays) {
      if (array.isCutShort) cutShort.add(array.name);
      for (const row of array.rows) {
        const cells = entryOf(
          entryOf(arrays, array.name, () => new Map()),
          row.name,
          () => new Map(),
        );
        for (const [column, start, end] of row.cells) {
          const name = row.name + column;
          const fresh = () => ({ name, column, start, end: { before: start, after: start } });
          entryOf(cells, column, fresh).end[side] = end;
        }
      }
    }
  const grids = Array.from(arrays, ([name, byRow]) => {
    const rows = Array.from(byRow, ([name, cells]) => ({ name, cells: [...cells.values()] }));
    const cells = rows.flatMap((row) => row.cells);
    return {
      name,
      rows,
      isWritten: cells.some(({ start, end }) => end.before !== start || end.after !== start),
      differing: cells.filter(({ end }) => end.before !== end.after),
      isCutShort: cutShort.has(name),
    };
  });
  return grids.sort((a, b) => Number(b.isWritten) - Number(a.isWritten));
}

function entryOf<T>(map: Map<string, T>, key: string, fresh: () => NoInfer<T>): T {
  const entry = map.get(key) ?? fresh();
  map.set(key, entry);
  return entry;
}

/** What one side has done by some block. */
export interface Moment {
  written: Map<string, string>;
  /** The cells that this very block touches. */
  accessed: Set<string>;
}

export function momentsAt(execution: Execution, tick: Tick): Record<Side, Moment> {
  return {
    before: momentAfter(execution.before.run, tick.before),
    after: momentAfter(execution.after.run, tick.after),
  };
}

function momentAfter({ path }: RunReply, passed: number): Moment {
  const written = new Map<string, string>();
  for (const { accesses } of path.slice(0, passed))
    for (const access of accesses)
      if (access.written !== null) written.set(access.cell, access.written);
  return { written, accessed: new Set(path[passed - 1]?.accesses.map(({ cell }) => cell)) };
}
