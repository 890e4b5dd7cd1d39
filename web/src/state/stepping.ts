// The place in a trace and the ways to move on, for the playground and for an embed.
import { computed, signal } from "@preact/signals";
import type { Question } from "../engine/protocol";
import { Exercise } from "../exercise/exercise";
import type { Pointed } from "../graph/pointing";
import type { Analysis } from "./analysis";
import type { Frame } from "./frame";
import { clamped, following, preceding } from "./position";
import type { Position } from "./work";

export class Stepping {
  /** These two keep their last good values while there is an error. */
  readonly analysis = signal<Analysis | undefined>(undefined);
  readonly frame = signal<Frame | undefined>(undefined);
  readonly position = signal<Position>({ step: 0 });
  readonly pointed = signal<Pointed | undefined>(undefined);
  readonly isPlaying = signal(false);
  readonly exercise: Exercise;

  readonly steps = computed(() => this.analysis.value?.trace.steps ?? []);
  /** The position, as far as the trace reaches. */
  protected readonly place = computed(() => clamped(this.position.value, this.steps.value));
  readonly #following = computed(() => following(this.place.value, this.steps.value));
  readonly hasNext = computed(
    () => this.#following.value !== undefined || this.exercise.isAsking.value,
  );

  constructor(onAnswer?: (question: Question, isRight: boolean) => void) {
    this.exercise = new Exercise(this.frame, onAnswer);
  }

  /** Returns whether there was anywhere to go. */
  go(position: Position | undefined): boolean {
    if (position) this.position.value = clamped(position, this.steps.value);
    return position !== undefined;
  }

  next = () => this.exercise.reveal() || this.go(this.#following.value);
  previous = () => this.go(preceding(this.place.value));
  togglePlay = () => {
    // Something moves at once, or the button would seem not to have worked.
    if (!this.isPlaying.value && !this.next()) this.go({ step: 0 });
    this.isPlaying.value = !this.isPlaying.value && this.hasNext.value;
  };

  protected show(frame: Frame): void {
    this.frame.value = frame;
    if (frame.questions) this.isPlaying.value = false;
  }
}
