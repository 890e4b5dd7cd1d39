// How the stage is shared out among the graph after, the graph before and an exhibit.
//
// "After" is fitted to all that the others do not claim. Unless the user gives "Before" a place, it claims nothing,
// and stands in what "After" turns out to leave.
import type { Exhibit, Picture, StepInfo } from "../engine/protocol";
import { isDrawnWhole } from "../graph/sight";
import { MARGIN } from "../graph/transform";

export type Size = [width: number, height: number];
export type BeforePlace = "spare" | "beside" | "inset" | "instead" | "closed";

export interface Space {
  /** In pixels, below the panes' bars. */
  size: Size;
  rem: number;
  /** The fewest pixels to a unit of a picture at which its text can be read. */
  leastScale: number;
  before: BeforePlace;
  /** Of the width, when it stands beside. */
  beforeShare: number;
  hiddenExhibit?: Exhibit["kind"];
}

/** In rem. Under the first width an exhibit goes below the graph, and under the second there is one graph at a time. */
const [NARROW, TOO_NARROW_FOR_TWO] = [37, 50];
const EXHIBIT_WIDTHS: Record<Exhibit["kind"], number> = {
  candidates: 30,
  forests: 15,
  iterations: 35,
  statements: 26,
  tree: 26,
  table: 26,
  costs: 28,
};
const HIDDEN_EXHIBIT_WIDTH = 2.3;
const LARGEST_EXHIBIT_SHARE = 0.48;
const SPARE_SHARES = [0.5, 0.38, 0.28];
/** "Before" may have smaller text than "After", since its shape matters most. */
const BEFORE_SHRINKAGE = 0.8;

export const isNarrow = ({ size, rem }: Pick<Space, "size" | "rem">) => size[0] < NARROW * rem;
export const hasRoomForTwo = ({ size, rem }: Space) => size[0] >= TOO_NARROW_FOR_TWO * rem;

/** Nothing, if it stands below. */
export function exhibitWidth(space: Space, step: StepInfo | undefined): number {
  const kind = step?.exhibit?.kind;
  if (!kind || isNarrow(space)) return 0;
  if (kind === space.hiddenExhibit) return HIDDEN_EXHIBIT_WIDTH * space.rem;
  // It grows with the graph's text.
  const rem = Math.max(space.rem, 14 * space.leastScale);
  return Math.min(EXHIBIT_WIDTHS[kind] * rem, LARGEST_EXHIBIT_SHARE * space.size[0]);
}

/** An exhibit that is on show has the place beside. */
function placeOfBefore(space: Space, step: StepInfo | undefined): BeforePlace {
  const isTaken = step?.exhibit && step.exhibit.kind !== space.hiddenExhibit;
  const wantsWidth = space.before === "spare" || space.before === "beside";
  return wantsWidth && (isTaken || !hasRoomForTwo(space)) ? "closed" : space.before;
}

/** In a run both graphs are the subject. */
export const comparing = (space: Space): Space =>
  space.before === "spare" ? { ...space, before: "beside" } : space;

/** What the engine is to fit each picture to. */
export function roomsOf(space: Space, step: StepInfo | undefined): { before: Size; after: Size } {
  const width = space.size[0] - exhibitWidth(space, step);
  const units = (pixels: number) =>
    Math.max(1, Math.floor((pixels - 2 * MARGIN) / space.leastScale));
  const room = (share: number): Size => [units(share * width), units(space.size[1])];
  const place = placeOfBefore(space, step);
  if (place === "beside")
    return { before: room(space.beforeShare), after: room(1 - space.beforeShare) };
  return { before: room(place === "instead" ? 1 : 0.5), after: room(1) };
}

export interface Seats {
  before: BeforePlace;
  /** In pixels, if it stands beside. */
  beforeWidth: number;
}

export function seatsOf(
  space: Space,
  { step, before, after }: { step?: StepInfo; before: Picture; after: Picture },
): Seats {
  const width = space.size[0] - exhibitWidth(space, step);
  const place = placeOfBefore(space, step);
  if (place === "beside") return { before: place, beforeWidth: space.beforeShare * width };
  if (place !== "spare") return { before: place, beforeWidth: 0 };
  // A large function is panned anyway, and its panes keep their widths.
  if (!isDrawnWhole(before)) return { before: place, beforeWidth: width / 2 };
  const needed = ({ bounds }: Picture) => bounds[2] * space.leastScale + 2 * MARGIN;
  const share = SPARE_SHARES.find(
    (share) =>
      needed(after) <= (1 - share) * width && BEFORE_SHRINKAGE * needed(before) <= share * width,
  );
  return { before: share ? place : "closed", beforeWidth: (share ?? 0) * width };
}
