// One pan and zoom for both graphs. It follows the steps until the user takes over.

import { signal } from "@preact/signals";
import type { Picture } from "../engine/protocol";
import { type Box, contains, grown, overlaps, union } from "./box";
import { watchGestures } from "./gestures";
import { isDrawnWhole, type Sight } from "./sight";
import { FARTHEST, NEAREST, type Transform } from "./transform";

const MARGIN = 14;
const ZOOM_STEP = 1.25;
/** Smaller than this, the text cannot be read, so the camera pans instead. */
const SMALLEST_READABLE = 0.7;
/** At the end of a pass its shape matters more than its text, down to this scale. */
const SMALLEST_OVERVIEW = 0.3;
const LARGEST_FITTED = 1.45;
/** The page's type size that those two scales go with. On a projector all three grow. */
const BASE_FONT_PX = 14;
/** Smaller than this, text is a grey smear, which a large picture leaves out. */
const SMALLEST_LETTERED = 0.2;
/** How many pixels the user can pan before more must be drawn. */
const SIGHT_MARGIN = 40;
/** The "before" graph reaches at least this far into its pane, wherever the step takes the camera. */
const LEAST_SHARE_IN_SIGHT = 0.7;

interface View {
  lens: SVGGElement;
  isBefore: boolean;
  startGesturesFrom?: (transform: Transform) => void;
}

export class Camera {
  readonly sight = signal<Sight>({ box: [0, 0, 0, 0], isLegible: true });
  #views = new Map<SVGSVGElement, View>();
  #transform: Transform = { k: 1, x: 0, y: 0 };
  #pictures: Picture[] = [];
  /** How far down the "before" graph is moved, in its own units, to keep it in sight. */
  #beforeShift = 0;
  #isManual = false;
  #wantsOverview = false;
  /** Kept, because measuring after a change would force a layout. */
  #size: [number, number] = [1, 1];
  #magnification = 1;

  /** A guest in another page leaves the wheel and one finger to that page, and ignores its type size. */
  constructor(private readonly isGuest = false) {}

  /** `lens` is the group to transform. Returns a function that lets go of the view. */
  attach(view: SVGSVGElement, lens: SVGGElement, isBefore = false): () => void {
    const attached: View = { lens, isBefore };
    this.#views.set(view, attached);
    attached.startGesturesFrom = watchGestures(view, this.isGuest, (transform) => {
      this.#isManual = true;
      this.#set(transform, false);
    });
    attached.startGesturesFrom(this.#transform);
    const observer = new ResizeObserver(() => {
      this.#measure();
      this.#frame(false);
    });
    this.#measure();
    observer.observe(view);
    return () => {
      observer.disconnect();
      this.#views.delete(view);
    };
  }

  /** `isNewSubject` is true for another program or loop, where the user's framing means nothing. */
  follow(pictures: Picture[], isNewSubject: boolean, wantsOverview = false): void {
    const isFirst = this.#pictures.length === 0;
    this.#pictures = pictures;
    if (pictures[0] && !isDrawnWhole(pictures[0])) this.#beforeShift = 0;
    this.#wantsOverview = wantsOverview;
    if (isNewSubject) this.#isManual = false;
    this.#frame(!isFirst);
  }

  /** Goes back to following the steps. */
  refocus(): void {
    this.#isManual = false;
    this.#frame(true);
  }

  showAll(): void {
    this.#beforeShift = 0;
    this.#isManual = true;
    this.#set(
      this.#fitted(union(this.#pictures.map((picture) => anchored(picture, picture.bounds))), 0),
      true,
    );
  }

  /** Shows all, or if the user has taken over already, follows the steps again. */
  toggleAll(): void {
    if (this.#isManual) this.refocus();
    else this.showAll();
  }

  zoomIn = () => this.#zoomBy(ZOOM_STEP);
  zoomOut = () => this.#zoomBy(1 / ZOOM_STEP);

  #zoomBy(factor: number): void {
    const [width, height] = this.#size;
    const { k, x, y } = this.#transform;
    const ratio = Math.min(NEAREST, Math.max(FARTHEST, k * factor)) / k;
    this.#isManual = true;
    this.#set(
      {
        k: k * ratio,
        x: width / 2 + (x - width / 2) * ratio,
        y: height / 2 + (y - height / 2) * ratio,
      },
      true,
    );
  }

  panBy(right: number, down: number): void {
    const { k, x, y } = this.#transform;
    this.#isManual = true;
    this.#set({ k, x: x - right, y: y - down }, true);
  }

  /** Brings a box of the last picture into view. */
  reveal(box: Box): void {
    const picture = this.#pictures.at(-1);
    if (picture) this.#set(this.#revealing(this.#transform, anchored(picture, box)), true);
  }

  #measure(): void {
    const visible = [...this.#views.keys()].find((view) => view.clientWidth > 0);
    this.#size = [visible?.clientWidth ?? 1, visible?.clientHeight ?? 1];
    if (this.isGuest) return;
    this.#magnification =
      Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / BASE_FONT_PX;
  }

  #onScreen(): Box {
    const [[width, height], { k, x, y }] = [this.#size, this.#transform];
    return [-x / k, -y / k, width / k, height / k];
  }

  #frame(glides: boolean): void {
    const after = this.#pictures.at(-1);
    if (!after) return;
    const [width] = this.#size;
    const action = after.action && anchored(after, after.action);
    if (this.#isManual) {
      const isMissed = action && glides && !overlaps(action, this.#onScreen());
      this.#set(isMissed ? this.#revealing(this.#transform, action) : this.#transform, glides);
      return;
    }
    const readable = SMALLEST_READABLE * this.#magnification;
    const whole = union(this.#pictures.map((picture) => anchored(picture, picture.bounds)));
    const focus =
      this.#scaleFor(whole) >= readable
        ? whole
        : union(this.#pictures.map((picture) => anchored(picture, picture.focus)));
    // Edges that pass just outside the loop belong in the picture too.
    if (whole[2] < 1.25 * focus[2]) [focus[0], focus[2]] = [whole[0], whole[2]];
    if (this.#wantsOverview && this.#scaleFor(focus) >= SMALLEST_OVERVIEW * this.#magnification) {
      this.#set(this.#fitted(focus, 0), glides);
      return;
    }
    let target = this.#fitted(
      focus,
      Math.min(readable, Math.max(0.5, (width - MARGIN) / focus[2])),
    );
    if (this.#scaleFor(focus) < target.k) {
      // Too large to show at once: stay put if the scale allows, and move only as far as the step needs.
      if (target.k === this.#transform.k && action) target = { ...target, y: this.#transform.y };
      if (action) target = this.#revealing(target, action);
    }
    this.#set(target, glides);
  }

  #scaleFor([, , boxWidth, boxHeight]: Box): number {
    const [width, height] = this.#size;
    return Math.min(
      LARGEST_FITTED * this.#magnification,
      (width - 2 * MARGIN) / boxWidth,
      (height - MARGIN) / boxHeight,
    );
  }

  /** Centred, and hanging from the top. */
  #fitted(box: Box, smallest: number): Transform {
    const [[x, y, boxWidth], [width]] = [box, this.#size];
    const k = Math.max(smallest, this.#scaleFor(box), 0.001);
    const centre = boxWidth * k > 2 * width ? 0 : x + boxWidth / 2;
    return { k, x: width / 2 - centre * k, y: MARGIN / 2 - y * k };
  }

  #revealing({ k, x, y }: Transform, [left, top, boxWidth, boxHeight]: Box): Transform {
    const [width, height] = this.#size;
    // When both ends cannot be seen, the start wins.
    const along = (offset: number, start: number, length: number, available: number) =>
      Math.max(Math.min(offset, available - MARGIN - (start + length) * k), MARGIN - start * k);
    return {
      k,
      x: boxWidth * k > width - 2 * MARGIN ? x : along(x, left, boxWidth, width),
      y: along(y, top, boxHeight, height),
    };
  }

  #set(transform: Transform, glides: boolean): void {
    const departure = this.#onScreen();
    this.#transform = transform;
    this.#updateSight(glides ? departure : undefined);
    if (!this.#isManual) this.#beforeShift = this.#shiftIntoSight(transform);
    for (const { lens, isBefore, startGesturesFrom } of this.#views.values()) {
      const y = transform.y + (isBefore ? this.#beforeShift * transform.k : 0);
      startGesturesFrom?.(transform);
      lens.classList.toggle("gliding", glides);
      lens.classList.toggle("distant", transform.k < SMALLEST_LETTERED);
      lens.style.transform = `translate(${transform.x}px, ${y}px) scale(${transform.k})`;
    }
  }

  /** A copy may lie far above or below all that there was before. */
  #shiftIntoSight({ k, y }: Transform): number {
    const [before] = this.#pictures;
    if (!before || !isDrawnWhole(before)) return 0;
    const [[, top, , length], height] = [anchored(before, before.bounds), this.#size[1] / k];
    const [start, least] = [top + y / k, Math.min(length, LEAST_SHARE_IN_SIGHT * height)];
    return Math.min(Math.max(start, least - length), height - least) - start;
  }

  /** A short glide keeps its departure in sight, so that nothing vanishes on the way. */
  #updateSight(departure: Box | undefined): void {
    const [screen, { k }] = [this.#onScreen(), this.#transform];
    const surroundings = grown(screen, Math.max(screen[2], screen[3]));
    const isLegible = k >= SMALLEST_LETTERED;
    const current = this.sight.peek();
    if (
      current.isLegible === isLegible &&
      contains(current.box, screen) &&
      contains(surroundings, current.box)
    )
      return;
    const box =
      departure && contains(surroundings, departure) ? union([departure, screen]) : screen;
    this.sight.value = { box: grown(box, SIGHT_MARGIN / k), isLegible };
  }
}

function anchored({ anchor }: Picture, [x, y, width, height]: Box): Box {
  return [x - anchor[0], y - anchor[1], width, height];
}
