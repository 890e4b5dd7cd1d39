// The pan and zoom of one graph. It follows the steps until the user takes over.

import { signal } from "@preact/signals";
import type { Picture } from "../engine/protocol";
import type { Seating } from "../stage/seating";
import { type Box, contains, grown, overlaps, union } from "./box";
import { watchGestures } from "./gestures";
import { isDrawnWhole, type Sight } from "./sight";
import { FARTHEST, MARGIN, NEAREST, type Transform } from "./transform";

const ZOOM_STEP = 1.25;
/** Times the least readable scale. With only a few, the size of the text seldom changes between steps. */
const MAGNIFICATIONS = [1.4, 1.2, 1.07, 1];
/**
 * Times the same: how far text may shrink for all of a step to be in view. A small picture comes to that only on a
 * phone. A large one would on any screen, and is better panned, unless it is a result.
 */
const SMALLEST = { step: 0.35, result: 0.3 };
/** A result that fits at this much is shown whole, even if its loop alone could be larger. */
const NEARLY = 0.7;
/** Smaller than this, text is a grey smear, which a large picture leaves out. */
const SMALLEST_LETTERED = 0.2;
/** How many pixels the user can pan before more must be drawn. */
const SIGHT_MARGIN = 40;

/** What a camera is to follow. */
export interface Shot {
  picture: Picture;
  /** Another one is another program or loop, where the user's framing means nothing. */
  subject: string;
  /** Its shape matters more than its text. */
  isResult: boolean;
  /** During a run: the block that control is in. It takes the place of the picture's `action`. */
  control?: Box;
}

export class Camera {
  /** What must be drawn. It has some margin, and changes seldom. */
  readonly sight = signal<Sight>({ box: [0, 0, 0, 0], isLegible: true });
  /** The picture, and the part of it that is on the screen. */
  readonly viewed = signal<{ picture: Picture; box: Box } | undefined>(undefined);
  #attached?: { view: SVGSVGElement; lens: SVGGElement; startGestures(from: Transform): void };
  #transform: Transform = { k: 1, x: 0, y: 0 };
  #shot: Shot | undefined;
  #isManual = false;
  /** Kept, because measuring after a change would force a layout. */
  #size: [number, number] = [1, 1];

  /** The scale that it chose for itself last. */
  readonly chosenScale = signal(Infinity);

  /**
   * A guest in another page leaves the wheel and one finger to that page. A camera magnifies no more than its
   * `leader`, so that two graphs can be compared.
   */
  constructor(
    private readonly owner: { seating: Seating; isGuest: boolean },
    private readonly leader?: Camera,
  ) {}

  /** `lens` is the group to transform. Returns a function that lets go of the view. */
  attach(view: SVGSVGElement, lens: SVGGElement): () => void {
    const startGestures = watchGestures(view, this.owner.isGuest, (transform) =>
      this.#takeOver(transform, false),
    );
    this.#attached = { view, lens, startGestures };
    this.#shot = undefined;
    this.measure();
    const observer = new ResizeObserver(() => this.measure());
    observer.observe(view);
    const stopFollowing = this.leader?.chosenScale.subscribe(() => this.#frame(true));
    return () => {
      stopFollowing?.();
      observer.disconnect();
      if (this.#attached?.view === view) this.#attached = undefined;
    };
  }

  measure(): void {
    const { width = 0, height = 0 } = this.#attached?.view.getBoundingClientRect() ?? {};
    if (width === 0 || (width === this.#size[0] && height === this.#size[1])) return;
    this.#size = [width, height];
    this.#frame(false);
  }

  follow(shot: Shot): void {
    const last = this.#shot;
    this.#shot = shot;
    if (shot.subject !== last?.subject) this.#isManual = false;
    this.#frame(last !== undefined);
  }

  /** Goes back to following the steps. */
  refocus(): void {
    this.#isManual = false;
    this.#frame(true);
  }

  showAll(): void {
    if (this.#shot) this.#takeOver(this.#fitted(this.#anchored(this.#shot.picture.bounds)), true);
  }

  /** Shows all, or if the user has taken over already, follows the steps again. */
  toggleAll(): void {
    if (this.#isManual) this.refocus();
    else this.showAll();
  }

  zoomIn = () => this.#zoomBy(ZOOM_STEP);
  zoomOut = () => this.#zoomBy(1 / ZOOM_STEP);

  #zoomBy(factor: number): void {
    const k = Math.min(NEAREST, Math.max(FARTHEST, this.#transform.k * factor));
    this.#takeOver(this.#centred(this.#onScreen(), k), true);
  }

  panBy(right: number, down: number): void {
    const { k, x, y } = this.#transform;
    this.#takeOver({ k, x: x - right, y: y - down }, true);
  }

  /** Puts a point of the picture in the middle. */
  lookAt(x: number, y: number): void {
    this.#takeOver(this.#centred(this.#anchored([x, y, 0, 0]), this.#transform.k), false);
  }

  /** Brings a box of the picture into view. */
  reveal(box: Box): void {
    this.#set(this.#revealing(this.#transform, this.#anchored(box)), true);
  }

  #takeOver(transform: Transform, glides: boolean): void {
    this.#isManual = true;
    this.#set(transform, glides);
  }

  #frame(glides: boolean): void {
    if (!this.#shot) return;
    const action = this.#shot.control ?? this.#shot.picture.action;
    const news = action && this.#anchored(action);
    const isMissed = news && glides && !overlaps(news, this.#onScreen());
    const kept = isMissed ? this.#revealing(this.#transform, news) : this.#transform;
    this.#set(this.#isManual ? kept : this.#choose(this.#shot), glides);
    if (!this.#isManual) this.chosenScale.value = this.#transform.k;
  }

  /** As much as can be read: the function, or else the loop, or else what the step does. */
  #choose({ picture, isResult, control }: Shot): Transform {
    const least = this.#leastScale();
    const whole = this.#anchored(picture.bounds);
    const happening = control ?? picture.action;
    const action = happening && this.#anchored(happening);
    const focus = control
      ? whole
      : union([this.#anchored(picture.focus), ...(action ? [action] : [])]);

    const most = Math.max(least, this.leader?.chosenScale.peek() ?? Infinity);
    const scales = MAGNIFICATIONS.map((times) => times * least);
    const magnified = scales.find((k) => k <= Math.min(most, this.#scaleFor(whole)));
    if (magnified) return this.#centred(whole, magnified);
    if (isResult && this.#scaleFor(whole) >= NEARLY * least) return this.#fitted(whole);
    if (this.#scaleFor(focus) >= least) return this.#centred(focus, least);

    const mayShrink = isDrawnWhole(picture) && !control;
    const smallest = least * (isResult ? SMALLEST.result : mayShrink ? SMALLEST.step : 1);
    const overviews = isResult || !action ? [whole, focus] : [];
    const overview = overviews.find((box) => this.#scaleFor(box) >= smallest);
    return overview ? this.#fitted(overview) : this.#closeUp(action ?? focus, focus, smallest);
  }

  /** It stays put if the scale allows, and moves only as far as the step needs. */
  #closeUp(news: Box, focus: Box, smallest: number): Transform {
    const fitting = Math.min(this.#leastScale(), this.#scaleFor(news));
    const k = fitting >= smallest ? fitting : this.#leastScale();
    const start = this.#centred(focus, k);
    const isSteady = news !== focus && k === this.#transform.k;
    return this.#revealing(isSteady ? { ...start, y: this.#transform.y } : start, news);
  }

  #fitted = (box: Box) => this.#centred(box, this.#scaleFor(box));

  #leastScale = () => this.owner.seating.space.peek()?.leastScale ?? 1;

  #anchored([x, y, width, height]: Box): Box {
    const [left, top] = this.#shot?.picture.anchor ?? [0, 0];
    return [x - left, y - top, width, height];
  }

  #onScreen(): Box {
    const [[width, height], { k, x, y }] = [this.#size, this.#transform];
    return [-x / k, -y / k, width / k, height / k];
  }

  #scaleFor([, , boxWidth, boxHeight]: Box): number {
    const [width, height] = this.#size;
    const fitting = Math.min((width - 2 * MARGIN) / boxWidth, (height - 2 * MARGIN) / boxHeight);
    return Math.max(0.001, Math.min(fitting, Math.max(...MAGNIFICATIONS) * this.#leastScale()));
  }

  #centred([x, y, boxWidth, boxHeight]: Box, k: number): Transform {
    const [width, height] = this.#size;
    return { k, x: width / 2 - (x + boxWidth / 2) * k, y: height / 2 - (y + boxHeight / 2) * k };
  }

  #revealing({ k, x, y }: Transform, [left, top, boxWidth, boxHeight]: Box): Transform {
    const [width, height] = this.#size;
    // When both ends cannot be seen, the start wins.
    const along = (offset: number, start: number, length: number, available: number) =>
      Math.max(Math.min(offset, available - MARGIN - (start + length) * k), MARGIN - start * k);
    const isTooWide = boxWidth * k > width && !isDrawnWhole(this.#shot?.picture ?? { shapes: [] });
    return {
      k,
      x: isTooWide ? x : along(x, left, boxWidth, width),
      y: along(y, top, boxHeight, height),
    };
  }

  #set(transform: Transform, glides: boolean): void {
    const departure = this.#onScreen();
    this.#transform = transform;
    this.#updateSight(glides ? departure : undefined);
    if (!this.#attached || !this.#shot) return;
    const [{ lens, startGestures }, { picture }] = [this.#attached, this.#shot];
    startGestures(transform);
    lens.classList.toggle("gliding", glides);
    lens.classList.toggle("distant", transform.k < SMALLEST_LETTERED);
    lens.style.transform = `translate(${transform.x}px, ${transform.y}px) scale(${transform.k})`;
    const [x, y, width, height] = this.#onScreen();
    const box: Box = [x + picture.anchor[0], y + picture.anchor[1], width, height];
    this.viewed.value = { picture, box };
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
