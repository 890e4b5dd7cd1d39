// One pan and zoom for both graphs. It follows the steps until the user takes over.
import { signal } from "@preact/signals";
import { select } from "d3-selection";
import { type D3ZoomEvent, ZoomTransform, zoom, zoomIdentity } from "d3-zoom";
import type { Picture } from "../engine/protocol";
import { type Box, contains, grown, overlaps, union } from "./box";
import type { Sight } from "./sight";

const MARGIN = 14;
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

export class Camera {
  readonly sight = signal<Sight>({ box: [0, 0, 0, 0], isLegible: true });
  #views = new Map<SVGSVGElement, SVGGElement>();
  #transform = zoomIdentity;
  #pictures: Picture[] = [];
  #isManual = false;
  #wantsOverview = false;
  /** Kept, because measuring after a change would force a layout. */
  #size: [number, number] = [1, 1];
  #magnification = 1;
  #zoom = zoom<SVGSVGElement, unknown>()
    .scaleExtent([0.01, 4])
    .on("zoom", ({ sourceEvent, transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
      if (!sourceEvent) return;
      this.#isManual = true;
      this.#set(transform, false);
    });

  /** A guest in another page leaves the wheel and one finger to that page, and ignores its type size. */
  constructor(private readonly isGuest = false) {
    if (isGuest) this.#zoom.filter(isDeliberate).wheelDelta(gentleWheelDelta);
  }

  /** `lens` is the group to transform. Returns a function that lets go of the view. */
  attach(view: SVGSVGElement, lens: SVGGElement): () => void {
    this.#views.set(view, lens);
    select(view).call(this.#zoom).on("dblclick.zoom", null);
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
    this.#isManual = true;
    this.#set(this.#fitted(union(this.#pictures.map((it) => anchored(it, it.bounds))), 0), true);
  }

  /** Shows all, or if the user has taken over already, follows the steps again. */
  toggleAll(): void {
    if (this.#isManual) this.refocus();
    else this.showAll();
  }

  zoomBy(factor: number): void {
    const [width, height] = this.#size;
    const { k, x, y } = this.#transform;
    const ratio = Math.min(4, Math.max(0.01, k * factor)) / k;
    this.#isManual = true;
    this.#set(
      new ZoomTransform(
        k * ratio,
        width / 2 + (x - width / 2) * ratio,
        height / 2 + (y - height / 2) * ratio,
      ),
      true,
    );
  }

  panBy(right: number, down: number): void {
    const { k, x, y } = this.#transform;
    this.#isManual = true;
    this.#set(new ZoomTransform(k, x - right, y - down), true);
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
    const [[width, height], { k }] = [this.#size, this.#transform];
    return [...this.#transform.invert([0, 0]), width / k, height / k];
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
    const whole = union(this.#pictures.map((it) => anchored(it, it.bounds)));
    const focus =
      this.#scaleFor(whole) >= readable
        ? whole
        : union(this.#pictures.map((it) => anchored(it, it.focus)));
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
      if (target.k === this.#transform.k && action)
        target = new ZoomTransform(target.k, target.x, this.#transform.y);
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
  #fitted(box: Box, smallest: number): ZoomTransform {
    const [[x, y, boxWidth], [width]] = [box, this.#size];
    const k = Math.max(smallest, this.#scaleFor(box), 0.001);
    const centre = boxWidth * k > 2 * width ? 0 : x + boxWidth / 2;
    return new ZoomTransform(k, width / 2 - centre * k, MARGIN / 2 - y * k);
  }

  #revealing({ k, x, y }: ZoomTransform, [left, top, boxWidth, boxHeight]: Box): ZoomTransform {
    const [width, height] = this.#size;
    // When both ends cannot be seen, the start wins.
    const along = (offset: number, start: number, length: number, room: number) =>
      Math.max(Math.min(offset, room - MARGIN - (start + length) * k), MARGIN - start * k);
    return new ZoomTransform(
      k,
      boxWidth * k > width - 2 * MARGIN ? x : along(x, left, boxWidth, width),
      along(y, top, boxHeight, height),
    );
  }

  #set(transform: ZoomTransform, glides: boolean): void {
    const departure = this.#onScreen();
    this.#transform = transform;
    this.#updateSight(glides ? departure : undefined);
    for (const [view, lens] of this.#views) {
      // d3-zoom continues a gesture from the transform that it finds on the element.
      select(view).property("__zoom", transform);
      lens.classList.toggle("gliding", glides);
      lens.classList.toggle("distant", transform.k < SMALLEST_LETTERED);
      lens.style.transform = `translate(${transform.x}px, ${transform.y}px) scale(${transform.k})`;
    }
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

function isDeliberate(event: MouseEvent | TouchEvent): boolean {
  if (event instanceof WheelEvent) return event.ctrlKey || event.metaKey;
  return "touches" in event ? event.touches.length > 1 : event.button === 0;
}

/** A pinch sends many small deltas with Ctrl set, and a mouse's wheel a few large ones. */
const gentleWheelDelta = ({ deltaY, deltaMode }: WheelEvent) =>
  Math.max(-0.3, Math.min(0.3, -deltaY * (deltaMode ? 0.1 : 0.02)));

function anchored({ anchor }: Picture, [x, y, width, height]: Box): Box {
  return [x - anchor[0], y - anchor[1], width, height];
}
