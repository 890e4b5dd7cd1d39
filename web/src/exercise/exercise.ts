// Exercise mode: which steps the student has got past, and how well.
import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Question, StepInfo } from "../engine/protocol";
import type { Answers } from "../state/document";
import type { Frame } from "../state/frame";
import type { History } from "../state/history";

const NO_ANSWERS: Answers = { shown: [], marks: {} };

export class Exercise {
  readonly isOn = signal(false);
  readonly isAsking = computed(() => this.frame.value?.questions !== undefined);
  readonly #answers = computed(() => this.history.doc.value?.answers ?? NO_ANSWERS);
  readonly marks = computed(() => Object.values(this.#answers.value.marks));

  constructor(
    private readonly history: History,
    private readonly frame: ReadonlySignal<Frame | undefined>,
    private readonly onMarked?: (question: Question, isRight: boolean) => void,
  ) {}

  startAgain(): void {
    this.#record(NO_ANSWERS);
  }

  asksAbout(step: StepInfo | undefined): boolean {
    return this.isOn.value && step !== undefined && !this.#answers.value.shown.includes(step.name);
  }

  mark(question: Question, index: number, isRight: boolean): void {
    const key = `${this.frame.value?.step?.name} ${index + 1}`;
    this.#record({ marks: { [key]: isRight, ...this.#answers.value.marks } });
    this.onMarked?.(question, isRight);
  }

  /** Shows the step that is being asked about. Returns whether there was one. */
  reveal(): boolean {
    const { step, questions } = this.frame.value ?? {};
    if (!step || !questions || !this.asksAbout(step)) return false;
    this.#record({ shown: [...this.#answers.value.shown, step.name] });
    return true;
  }

  /** An answer cannot be undone. */
  #record(change: Partial<Answers>): void {
    const doc = this.history.doc.peek();
    if (doc) this.history.amend({ ...doc, answers: { ...this.#answers.peek(), ...change } });
  }
}
