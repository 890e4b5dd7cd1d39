// Keeps an SVG group showing a picture. Only the shapes that differ are replaced.
import type { Picture, Shape } from "../engine/protocol";
import type { Box } from "./box";
import { flights } from "./flights";
import { fadeOut, type Motion, move, type Point } from "./motion";
import { parseShapes, parseTags } from "./shapes";
import { hidden, isBlock, isDrawnWhole, isInSight, outlineOf, type Sight } from "./sight";

interface Drawn {
  shape: Shape;
  /** All of the shape's SVG, its outline, or nothing. */
  markup: string;
  element?: SVGGElement;
}

export class Scene {
  #drawn = new Map<string, Drawn>();
  #anchor: Point = [0, 0];
  #finishMotion = () => {};

  constructor(private readonly root: SVGGElement) {}

  show(picture: Picture, sight: Sight, isAnimated: boolean): void {
    this.#finishMotion();
    const before = this.#drawn;
    const drawn = chooseMarkup(picture, sight);
    giveElements(drawn, before);
    const { anchor } = picture;
    const shift: Point = [anchor[0] - this.#anchor[0], anchor[1] - this.#anchor[1]];
    const motions = isAnimated ? this.#motionsTo(drawn, shift) : [];

    this.#drawn = new Map(drawn.map((item) => [item.shape.key, item]));
    for (const [key, { element }] of before) {
      if (this.#drawn.get(key)?.element !== element) element?.remove();
    }
    let next = this.root.firstChild;
    for (const { element } of drawn) {
      if (element === next) next = element.nextSibling;
      else if (element) this.root.insertBefore(element, next);
    }

    this.#anchor = picture.anchor;
    this.root.setAttribute("transform", `translate(${-picture.anchor[0]} ${-picture.anchor[1]})`);
    if (!isAnimated) return;
    const gone = [...before].flatMap(([key, item]) =>
      this.#drawn.has(key) ? [] : (item.element ?? []),
    );
    this.#finishMotion = move(motions, () => [
      ...flights(this.root),
      ...(gone.length > 0 ? [fadeOut(this.root, gone, shift)] : []),
    ]);
  }

  #motionsTo(drawn: Drawn[], shift: Point): Motion[] {
    return drawn.flatMap(({ shape, markup, element }) => {
      if (!element || markup !== shape.svg) return [];
      const old = this.#drawn.get(shape.key);
      // A new copy starts out on top of its original.
      const start = (old ?? this.#drawn.get(shape.original ?? ""))?.shape.points;
      const from = start?.map(([x, y]): Point => [x + shift[0], y + shift[1]]);
      return !old || String(from) !== String(shape.points)
        ? [{ element, from, to: shape.points }]
        : [];
    });
  }
}

/** Text is slow to lay out. So a shape that has only moved, or has another mark, keeps its element. */
function giveElements(drawn: Drawn[], before: Map<string, Drawn>): void {
  const made: Drawn[] = [];
  const retagged: Drawn[] = [];
  for (const item of drawn.filter(({ markup }) => markup)) {
    const old = before.get(item.shape.key);
    const isKept = old?.element && contentsOf(old.markup) === contentsOf(item.markup);
    if (isKept) item.element = old.element;
    if (old?.markup !== item.markup) (isKept ? retagged : made).push(item);
  }
  for (const [index, element] of parseShapes(made.map(({ markup }) => markup)).entries())
    if (made[index]) made[index].element = element;
  for (const [index, tag] of parseTags(retagged.map(({ markup }) => markup)).entries())
    if (retagged[index]?.element) copyAttributes(tag, retagged[index].element);
}

const contentsOf = (markup: string) => markup.slice(markup.indexOf(">"));

function copyAttributes(from: Element, to: Element): void {
  for (const name of to.getAttributeNames()) if (!from.hasAttribute(name)) to.removeAttribute(name);
  for (const { name, value } of from.attributes)
    if (to.getAttribute(name) !== value) to.setAttribute(name, value);
}

function chooseMarkup(picture: Picture, sight: Sight): Drawn[] {
  const { shapes, anchor } = picture;
  if (isDrawnWhole(picture)) return shapes.map((shape) => ({ shape, markup: shape.svg }));
  const [x, y, width, height] = sight.box;
  const box: Box = [x + anchor[0], y + anchor[1], width, height];
  return shapes.map((shape) => {
    const isSeen = isInSight(shape, box);
    if (!isBlock(shape)) return { shape, markup: isSeen ? shape.svg : "" };
    if (!isSeen) return { shape, markup: hidden(outlineOf(shape)) };
    return { shape, markup: sight.isLegible ? shape.svg : outlineOf(shape) };
  });
}
