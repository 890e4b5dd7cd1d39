// The order in which an array's cells are touched, with hits and misses, before a transform and after.
import { useSignal } from "@preact/signals";
import type { ArrayLocality, Walk } from "../engine/protocol";
import { ClockControls, useClock } from "./clock";

/** The line through the latest accesses is so long. */
const TRAIL = 40;
const TICKS = 100;
const COUNT = new Intl.NumberFormat("en", { useGrouping: "min2" });

const gain = ({ before, after }: ArrayLocality) => Math.abs(before.misses - after.misses);

export function Locality({ arrays }: { arrays: ArrayLocality[] }) {
  const chosen = useSignal<string | undefined>(undefined);
  const [telling] = arrays.toSorted((a, b) => gain(b) - gain(a));
  if (!telling || gain(telling) === 0) return null;
  const array = arrays.find(({ name }) => name === chosen.value) ?? telling;
  return (
    <section class="locality" aria-label="Locality">
      <p class="hint">
        The first accesses to{" "}
        <select
          aria-label="Which array"
          value={array.name}
          onChange={(event) => {
            chosen.value = event.currentTarget.value;
          }}
        >
          {arrays.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        : <span class="miss">miss</span> <span class="hit">hit</span>
      </p>
      <Walks key={array.name} array={array} />
    </section>
  );
}

function Walks({ array: { before, after } }: { array: ArrayLocality }) {
  const end = Math.max(before.steps.length, after.steps.length);
  // With a part of the grid done, its shape tells the order.
  const still = Math.min(end, Math.ceil(before.rows * before.columns * 0.4));
  const clock = useClock(end, { milliseconds: 60, steps: Math.ceil(still / TICKS), still });
  return (
    <>
      <div class="walks">
        <WalkView title="Before" walk={before} now={clock.now.value} />
        <WalkView title="After" walk={after} now={clock.now.value} />
      </div>
      <ClockControls clock={clock} />
    </>
  );
}

function WalkView({ title, walk, now }: { title: string; walk: Walk; now: number }) {
  const { rows, columns, steps, misses, accesses } = walk;
  const done = steps.slice(0, now);
  // A store that follows a load of the same cell always hits, and must not hide the load's miss.
  const arrivals = done.filter(
    ([row, column], at) => String(done[at - 1]?.slice(0, 2)) !== String([row, column]),
  );
  const latest = new Map(arrivals.map((step) => [step[0] * columns + step[1], step]));
  const squares = (missed: number) =>
    [...latest.values()]
      .filter((step) => step[2] === missed)
      .map(([row, column]) => `M${column + 0.06} ${row + 0.06}h.88v.88h-.88z`)
      .join("");
  const trail = arrivals.slice(-TRAIL).map(([row, column]) => `${column + 0.5},${row + 0.5}`);
  const summary = `${COUNT.format(misses)} of ${COUNT.format(accesses)} miss`;
  return (
    <figure>
      <figcaption>
        <b>{title}</b> {summary}
      </figcaption>
      <svg viewBox={`0 0 ${columns} ${rows}`} role="img" aria-label={`${title}: ${summary}`}>
        <path class="miss" d={squares(1)} />
        <path class="hit" d={squares(0)} />
        <polyline points={trail.join(" ")} />
      </svg>
    </figure>
  );
}
