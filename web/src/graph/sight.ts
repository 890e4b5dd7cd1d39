// A browser takes long over SVG text, so a large picture is drawn in full only where it can be seen.
import type { Picture, Shape } from "../engine/protocol";
import type { Box } from "./box";

/** The part of a picture that is on the screen, or soon may be. */
export interface Sight {
  box: Box;
  isLegible: boolean;
}

const FEW_SHAPES = 120;

export const isDrawnWhole = ({ shapes }: Pick<Picture, "shapes">) => shapes.length <= FEW_SHAPES;

/** Unless all its points lie beyond one side of the box. */
export function isInSight({ points }: Shape, [left, top, width, height]: Box): boolean {
  return (
    points.some((point) => point[1] > top) &&
    points.some((point) => point[1] < top + height) &&
    points.some((point) => point[0] > left) &&
    points.some((point) => point[0] < left + width)
  );
}

export const isBlock = ({ svg }: Shape) => svg.startsWith('<g class="block');

/** A block's element with nothing in it but its box, so that every block can always be found. */
export const outlineOf = ({ svg }: Shape) => `${svg.slice(0, svg.indexOf("/>") + 2)}</g>`;

export const hidden = (group: string) => `<g display="none"${group.slice("<g".length)}`;
