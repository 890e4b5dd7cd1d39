// Keeps an SVG group showing a picture. Only the shapes that differ are replaced.
import type { Picture, Shape } from "../engine/protocol";
import { type Motion, move, type Point } from "./motion";

interface Drawn {
  shape: Shape;
  element: SVGGElement;
}

export class Scene {
  #drawn = new Map<string, Drawn>();
  #anchor: Point = [0, 0];
  #finishMotion = () => {};

  constructor(private readonly root: SVGGElement) {}

  show(picture: Picture, isAnimated: boolean): void {
    this.#finishMotion();
    const before = this.#drawn;
    const isKept = (shape: Shape) => before.get(shape.key)?.shape.svg === shape.svg;
    const fresh = parse(picture.shapes.filter((shape) => !isKept(shape)));
    const motions: Motion[] = [];
    const shift: Point = [picture.anchor[0] - this.#anchor[0], picture.anchor[1] - this.#anchor[1]];

    this.#drawn = new Map();
    for (const shape of picture.shapes) {
      const old = before.get(shape.key);
      const element = isKept(shape) ? old?.element : fresh.next().value;
      if (!element) continue;
      this.#drawn.set(shape.key, { shape, element });
      // A new copy starts out on top of its original.
      const start = (old ?? before.get(shape.original ?? ""))?.shape.points;
      const from = start?.map(([x, y]): Point => [x + shift[0], y + shift[1]]);
      if (isAnimated && (!old || String(from) !== String(shape.points)))
        motions.push({ element, from, to: shape.points });
    }
    for (const [key, { element }] of before) {
      if (this.#drawn.get(key)?.element !== element) element.remove();
    }
    let next = this.root.firstChild;
    for (const { element } of this.#drawn.values()) {
      if (element === next) next = next.nextSibling;
      else this.root.insertBefore(element, next);
    }

    this.#anchor = picture.anchor;
    this.root.setAttribute("transform", `translate(${-picture.anchor[0]} ${-picture.anchor[1]})`);
    this.#finishMotion = move(motions);
  }
}

/** The engine escapes all that comes from the user's text. */
function parse(shapes: Shape[]): IterableIterator<SVGGElement, undefined> {
  const holder = document.createElementNS("http://www.w3.org/2000/svg", "g");
  holder.innerHTML = shapes.map(({ svg }) => svg).join("");
  return Array.from(holder.children as HTMLCollectionOf<SVGGElement>).values();
}
