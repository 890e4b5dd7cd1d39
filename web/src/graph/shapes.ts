// What a picture shows, read back from its shapes.
import type { Picture, Shape } from "../engine/protocol";
import type { Box } from "./box";
import type { Point } from "./motion";

export interface DrawnEdge {
  key: string;
  from: string;
  to: string;
  points: Point[];
}

interface DrawnBlock {
  name: string;
  box: Box;
  /** Those that leave it. */
  edges: DrawnEdge[];
}

/** The engine escapes all that comes from the user's text. */
export function parseShapes(markup: string[]): SVGGElement[] {
  const holder = document.createElementNS("http://www.w3.org/2000/svg", "g");
  holder.innerHTML = markup.join("");
  return Array.from(holder.children as HTMLCollectionOf<SVGGElement>);
}

/** Each shape's element, with nothing in it. */
export const parseTags = (markup: string[]) =>
  parseShapes(markup.map((svg) => `${svg.slice(0, svg.indexOf(">"))}/>`));

export function boxOf({ points: [[left, top] = [0, 0], [right, bottom] = [0, 0]] }: Shape): Box {
  return [left, top, right - left, bottom - top];
}

export const isSeam = ({ svg }: Shape) => svg.startsWith('<g class="edge seam');

export function blocksOf({ shapes }: Picture): DrawnBlock[] {
  const elements = parseTags(shapes.map(({ svg }) => svg));
  const tagged = shapes.map((shape, index) => ({ shape, data: elements[index]?.dataset ?? {} }));
  const blocks = new Map<string, DrawnBlock>();
  for (const {
    shape,
    data: { block: name },
  } of tagged) {
    if (name !== undefined) blocks.set(name, { name, box: boxOf(shape), edges: [] });
  }
  for (const {
    shape,
    data: { from, to },
  } of tagged) {
    if (from !== undefined && to !== undefined)
      blocks.get(from)?.edges.push({ key: shape.key, from, to, points: shape.points });
  }
  return [...blocks.values()];
}

/** The values that its instructions use, in order. */
export function usedValues(picture: Picture): string[] {
  const blocks = new Set(blocksOf(picture).map(({ name }) => name));
  const names = parseShapes(picture.shapes.map(({ svg }) => svg))
    .flatMap((shape) => [...shape.querySelectorAll(".use[data-name]")])
    .map((use) => use.getAttribute("data-name") ?? "");
  return [...new Set(names)].filter((name) => !blocks.has(name));
}
