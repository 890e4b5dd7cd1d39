// Moves shapes from where they were to where they are: blocks slide, and edges swing.

export type Point = [number, number];

export interface Motion {
  element: SVGGElement;
  /** Left out, the shape fades in. */
  from?: Point[];
  to: Point[];
}

const DURATION_MS = 550;
const EDGE_SAMPLES = 60;
/** With more shapes on the move than this, nobody could follow them and frames would drop. */
const MOST_MOTIONS = 300;

const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Starts the motions and any `others`, and returns a function that ends them at once. */
export function move(motions: Motion[], others: () => Tween[]): () => void {
  if (prefersStillness() || motions.length > MOST_MOTIONS) return () => {};
  const tweens = [...others(), ...motions.map(tween)];
  if (tweens.length === 0) return () => {};
  const start = performance.now();
  let request = 0;
  const draw = (now: number) => {
    const time = Math.min(1, Math.max(0, (now - start) / DURATION_MS));
    for (const at of tweens) at(time * time * (3 - 2 * time));
    request = time < 1 ? requestAnimationFrame(draw) : 0;
  };
  draw(start);
  return () => {
    if (request === 0) return;
    cancelAnimationFrame(request);
    draw(Number.POSITIVE_INFINITY);
  };
}

/** Draws a motion at a share of its way, from 0 to 1. */
export type Tween = (share: number) => void;

/** Shapes that have left the picture linger under the others, where they were, and fade. */
export function fadeOut(root: SVGGElement, elements: Element[], shift: Point): Tween {
  const group = document.createElementNS("http://www.w3.org/2000/svg", "g");
  group.setAttribute("class", "leaving");
  group.setAttribute("transform", `translate(${shift})`);
  for (const element of elements) element.removeAttribute("data-block");
  group.append(...elements);
  root.prepend(group);
  return (share) => {
    group.setAttribute("opacity", String(Math.max(0, 1 - 2 * share)));
    if (share === 1) group.remove();
  };
}

function tween({ element, from, to }: Motion): Tween {
  if (!from) return attribute(element, "opacity", String);
  return element.classList.contains("edge") ? swing(element, from, to) : slide(element, from, to);
}

/** Sets an attribute on the way, and gives it back its own value at the end. */
function attribute(element: Element | null, name: string, at: (share: number) => string): Tween {
  const final = element?.getAttribute(name);
  return (share) => {
    const value = share < 1 ? at(share) : final;
    if (value) element?.setAttribute(name, value);
    else element?.removeAttribute(name);
  };
}

function between(from: Point | undefined, to: Point | undefined, share: number): Point {
  const [[x0, y0], [x1, y1]] = [from ?? [0, 0], to ?? [0, 0]];
  return [x0 + (x1 - x0) * share, y0 + (y1 - y0) * share];
}

function together(...tweens: Tween[]): Tween {
  return (share) => {
    for (const at of tweens) at(share);
  };
}

function slide(element: SVGGElement, from: Point[], to: Point[]): Tween {
  const corner = (index: number, share: number) => between(from[index], to[index], share);
  const size = (axis: 0 | 1, inset: number) => (share: number) =>
    String(corner(1, share)[axis] - corner(0, share)[axis] - inset);
  const outline = element.firstElementChild;
  return together(
    attribute(element, "transform", (share) => `translate(${corner(0, share)})`),
    attribute(outline, "width", size(0, 0)),
    attribute(outline, "height", size(1, 0)),
    attribute(element.querySelector(".title rect"), "width", size(0, 2)),
  );
}

function swing(element: SVGGElement, from: Point[], to: Point[]): Tween {
  // Edges that only shift keep their corners. Those that change course are matched by length.
  const [start, end] = from.length === to.length ? [from, to] : [resampled(from), resampled(to)];
  const [tipX, tipY] = to.at(-1) ?? [0, 0];
  return together(
    attribute(
      element.firstElementChild,
      "d",
      (share) => `M${start.map((corner, index) => between(corner, end[index], share)).join("L")}`,
    ),
    attribute(element.lastElementChild, "transform", (share) => {
      const [x, y] = between(from.at(-1), to.at(-1), share);
      return `translate(${x - tipX} ${y - tipY})`;
    }),
  );
}

function resampled(points: Point[]): Point[] {
  const lengths = points.map(([x, y], index) => {
    const [nextX, nextY] = points[index + 1] ?? [x, y];
    return Math.hypot(nextX - x, nextY - y);
  });
  const total = lengths.reduce((sum, length) => sum + length, 0);
  return Array.from({ length: EDGE_SAMPLES + 1 }, (_, sample) => {
    let remaining = (total * sample) / EDGE_SAMPLES;
    for (const [index, length] of lengths.entries()) {
      if (remaining < length) return between(points[index], points[index + 1], remaining / length);
      remaining -= length;
    }
    return points.at(-1) ?? [0, 0];
  });
}
