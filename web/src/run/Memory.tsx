// The arrays and globals that the two runs touch. A cell has two values where the sides disagree.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Cell, type Grid, gridsOf, type Moment, momentsAt, SIDES } from "./cells";
import type { Execution, Side } from "./execution";
import type { Runner } from "./runner";

/** So many rows and columns are drawn at a time. */
const PAGE = 20;
const LONGEST_NUMBER = 9;

/** Missing for the end of the runs. */
type Moments = Record<Side, Moment> | undefined;

export function Memory({ runner, execution }: { runner: Runner; execution: Execution }) {
  const grids = useMemo(() => gridsOf(execution), [execution]);
  if (grids.length === 0) return null;
  const isUnderWay = runner.index.value > 0 && runner.hasNext.value;
  const tick = isUnderWay ? runner.tick.value : undefined;
  const moments = tick && momentsAt(execution, tick);
  return (
    <section class="memory" aria-label="Memory">
      <h2>Memory {moments ? "now" : "at the end"}</h2>
      <small>
        {moments ? (
          <>
            Accessed <span class="by-before">before</span> and <span class="by-after">after</span>.
          </>
        ) : (
          <>
            <span class="changed">Bold</span> cells were changed.
          </>
        )}{" "}
        {(moments || grids.some(({ differing }) => differing.length > 0)) &&
          "Of two values, the upper is before."}
      </small>
      {grids.map((grid) => (
        <GridView key={grid.name} grid={grid} moments={moments} />
      ))}
    </section>
  );
}

/** The row and column of the cell being accessed, or else of the first that differs. */
function focusOf({ rows, differing }: Grid, moments: Moments): [number, number] | undefined {
  const tests = moments
    ? [moments.after, moments.before].map(
        ({ accessed }) =>
          (cell: Cell) =>
            accessed.has(cell.name),
      )
    : [(cell: Cell) => cell === differing[0]];
  for (const isFocus of tests)
    for (const [row, { cells }] of rows.entries()) {
      const column = cells.findIndex(isFocus);
      if (column >= 0) return [row, column];
    }
  return undefined;
}

function GridView({ grid, moments }: { grid: Grid; moments: Moments }) {
  const [[top, left], setCorner] = useState([0, 0] as [number, number]);
  const focus = focusOf(grid, moments);
  useLayoutEffect(() => {
    const startOf = (index: number) => index - (index % PAGE);
    setCorner((old) => (focus ? [startOf(focus[0]), startOf(focus[1])] : moments ? old : [0, 0]));
  }, [String(focus), grid]);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const cell = box.current?.querySelector<HTMLElement>("[aria-current=true]");
    if (box.current && cell) centre(box.current, cell);
  }, [String(focus), top, left]);

  const rows = grid.rows.slice(top, top + PAGE);
  const widest = grid.rows.reduce((a, b) => (b.cells.length > a.cells.length ? b : a)).cells;
  const columns = widest.slice(left, left + PAGE).map(({ column }) => column);
  const turns: [label: string, sign: string, isPossible: boolean, corner: [number, number]][] = [
    ["Earlier rows", "↑", top > 0, [top - PAGE, left]],
    ["Later rows", "↓", top + PAGE < grid.rows.length, [top + PAGE, left]],
    ["Earlier columns", "←", left > 0, [top, left - PAGE]],
    ["Later columns", "→", left + PAGE < widest.length, [top, left + PAGE]],
  ];
  const count = grid.differing.length;
  return (
    <div class="array">
      <div class="heading">
        <code>{grid.name}</code>
        {count > 0 && (
          <span class="differs">{count === 1 ? "1 cell differs" : `${count} cells differ`}</span>
        )}
        {grid.isCutShort && <small>only a part</small>}
        <span class="spacer" />
        {turns.map(
          ([label, sign, isPossible, corner]) =>
            isPossible && (
              <button
                key={label}
                type="button"
                class="quiet"
                aria-label={`${label} of ${grid.name}`}
                onClick={() => setCorner(corner)}
              >
                {sign}
              </button>
            ),
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div ref={box} class="cells" tabIndex={0}>
        <table aria-label={grid.name}>
          {columns[0] !== "" && (
            <thead>
              <tr>
                {grid.rows.length > 1 && <td />}
                {columns.map((column) => (
                  <th key={column} scope="col">
                    {column}
                  </th>
                ))}
              </tr>
            </thead>
          )}
          <tbody>
            {rows.map(({ name, cells }, row) => (
              <tr key={name}>
                {grid.rows.length > 1 && (
                  <th scope="row">{name.slice(grid.name.length) || name}</th>
                )}
                {cells.slice(left, left + PAGE).map((cell, column) => (
                  <CellView
                    key={cell.column}
                    cell={cell}
                    moments={moments}
                    isFocus={String(focus) === String([top + row, left + column])}
                  />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

/** `scrollIntoView` would scroll the drawer too. */
function centre(box: HTMLElement, cell: HTMLElement): void {
  const [outer, inner] = [box.getBoundingClientRect(), cell.getBoundingClientRect()];
  box.scrollBy(
    inner.left + inner.width / 2 - outer.left - outer.width / 2,
    inner.top + inner.height / 2 - outer.top - outer.height / 2,
  );
}

const shortened = (text: string) =>
  text.length > LONGEST_NUMBER && text.includes(".") && Number.isFinite(Number(text))
    ? Number(text).toPrecision(6)
    : text;

function CellView({ cell, moments, isFocus }: { cell: Cell; moments: Moments; isFocus: boolean }) {
  const values = SIDES.map((side) =>
    moments ? (moments[side].written.get(cell.name) ?? cell.start) : cell.end[side],
  );
  const marks = [
    ...SIDES.filter((side) => moments?.[side].accessed.has(cell.name)).map((side) => `by-${side}`),
    values.some((value) => value !== cell.start) && "changed",
    cell.end.before !== cell.end.after && "differs",
  ];
  const distinct = [...new Set(values)];
  return (
    <td
      class={marks.filter(Boolean).join(" ")}
      aria-current={isFocus}
      title={`${cell.name}: ${cell.start} at the start, then ${distinct.join(" and ")}`}
    >
      {distinct.map((value) => (
        <div key={value}>{distinct.length > 1 ? value : shortened(value)}</div>
      ))}
    </td>
  );
}
