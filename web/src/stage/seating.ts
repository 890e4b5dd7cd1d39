// The stage's size, and what the user has asked of it.
import { computed, signal } from "@preact/signals";
import type { Exhibit } from "../engine/protocol";
import { type BeforePlace, hasRoomForTwo, isNarrow, type Size, type Space } from "./space";

/** A picture's text is 12 units high, and the page's is 14 pixels on a laptop. */
const [TEXT_UNITS, LAPTOP_REM] = [12, 14];
/** The least size of that text, in such pixels. A phone is held closer than a laptop. */
const LEAST_TEXT = { phone: 10, laptop: 11.2, projector: 16.2 };

export class Seating {
  readonly #measured = signal<Pick<Space, "size" | "rem"> | undefined>(undefined);
  readonly before = signal<BeforePlace>("spare");
  readonly beforeShare = signal(0.38);
  readonly hiddenExhibit = signal<Exhibit["kind"] | undefined>(undefined);
  readonly isPresenting = signal(false);

  /** Missing until the stage is on the screen. */
  readonly space = computed((): Space | undefined => {
    const measured = this.#measured.value;
    if (!measured) return undefined;
    const isPresenting = this.isPresenting.value;
    const screen = isPresenting ? "projector" : isNarrow(measured) ? "phone" : "laptop";
    return {
      ...measured,
      leastScale: (LEAST_TEXT[screen] / TEXT_UNITS) * (measured.rem / LAPTOP_REM),
      before: isPresenting ? "closed" : this.before.value,
      beforeShare: this.beforeShare.value,
      hiddenExhibit: this.hiddenExhibit.value,
    };
  });

  measure(size: Size, rem: number): void {
    const old = this.#measured.peek();
    const isSame = String(old?.size) === String(size) && old?.rem === rem;
    if (!isSame && size[0] > 0 && size[1] > 0) this.#measured.value = { size, rem };
  }

  /** `exhibit` is the one on show, which must make way. */
  showBefore(exhibit: Exhibit["kind"] | undefined): void {
    const space = this.space.peek();
    const isWide = space !== undefined && hasRoomForTwo(space);
    if (isWide && exhibit) this.hiddenExhibit.value = exhibit;
    this.before.value = isWide ? "beside" : "instead";
  }

  closeBefore(): void {
    this.before.value = this.before.peek() === "instead" ? "spare" : "closed";
  }
}
