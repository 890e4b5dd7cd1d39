// Exercise mode: which steps the student has got past, and how well.
import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Question } from "../engine/protocol";
import type { Analysis } from "../state/analysis";
import type { Frame } from "../state/frame";

interface Progress {
  /** The id of the trace that the rest is about. */
  trace?: string;
  revealed: ReadonlySet<number>;
  /** Whether the first answer to each question was right. */
  marks: ReadonlyMap<string, boolean>;
}

const NO_PROGRESS: Progress = { revealed: new Set(), marks: new Map() };

export class Exercise {
  readonly isOn = signal(false);
  readonly isAsking = computed(() => this.frame.value?.questions !== undefined);
  readonly marks = computed(() => [...this.#progressIn(this.frame.value?.analysis).marks.values()]);
  readonly #progress = signal(NO_PROGRESS);

  constructor(
    private readonly frame: ReadonlySignal<Frame | undefined>,
    private readonly onMarked?: (question: Question, isRight: boolean) => void,
  ) {}

  switchTo(isOn: boolean): void {
    batch(() => {
      this.isOn.value = isOn;
      this.#progress.value = NO_PROGRESS;
    });
  }

  revealedIn(analysis: Analysis | undefined): ReadonlySet<number> | undefined {
    return this.isOn.value ? this.#progressIn(analysis).revealed : undefined;
  }

  mark(question: Question, isRight: boolean): void {
    const key = `${this.frame.value?.position.step} ${question.prompt}`;
    this.#advance(({ marks }) =>
      marks.has(key) ? {} : { marks: new Map(marks).set(key, isRight) },
    );
    this.onMarked?.(question, isRight);
  }

  /** Shows the step that is being asked about. Returns whether there was one. */
  reveal(): boolean {
    const frame = this.frame.value;
    if (!frame?.questions || this.revealedIn(frame.analysis)?.has(frame.position.step))
      return false;
    this.#advance(({ revealed }) => ({ revealed: new Set(revealed).add(frame.position.step) }));
    return true;
  }

  #progressIn(analysis: Analysis | undefined): Progress {
    const progress = this.#progress.value;
    return progress.trace === analysis?.trace.trace ? progress : NO_PROGRESS;
  }

  #advance(change: (progress: Progress) => Partial<Progress>): void {
    const analysis = this.frame.value?.analysis;
    const progress = this.#progressIn(analysis);
    this.#progress.value = { ...progress, ...change(progress), trace: analysis?.trace.trace };
  }
}
