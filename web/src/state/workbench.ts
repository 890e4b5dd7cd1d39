// A document, its history, and what follows from it: for the playground and for an embed.
//
//   document → work → analysis → (with a position, a view and the space for it) frame
//
// Each result names what it was computed from. One that has been left behind is never on show for long.
import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { detailsOf, type Engine } from "../engine/client";
import type { ErrorDetails, Question, Section } from "../engine/protocol";
import { Exercise } from "../exercise/exercise";
import type { Pointed } from "../graph/pointing";
import { Seating } from "../stage/seating";
import type { Analysis } from "./analysis";
import { type Doc, type Work, withSource, withWork } from "./document";
import type { Frame, FrameRequest } from "./frame";
import { History } from "./history";
import { whenChanged } from "./latest";
import type { Pass } from "./pipeline";
import {
  clamped,
  following,
  type Landing,
  landingAt,
  landingIn,
  type Position,
  preceding,
} from "./position";
import { analyseAsLog } from "./replay";
import type { ViewOptions } from "./view";

export abstract class Workbench {
  readonly history = new History();
  readonly doc = this.history.doc;
  readonly work = computed(() => this.doc.value?.work);
  /** It stands in another page. */
  abstract readonly isGuest: boolean;
  /** For runs that can take seconds, and should hold up no step. */
  abstract readonly meter: Engine;
  abstract readonly view: ReadonlySignal<ViewOptions>;
  protected abstract readonly sections: ReadonlySignal<Section[]>;

  /** These two keep their last good values. `frame` is the one to show. */
  readonly analysis = signal<Analysis | undefined>(undefined);
  readonly lastFrame = signal<Frame | undefined>(undefined);
  readonly #failedWork = signal<{ work: Work; error: ErrorDetails } | undefined>(undefined);
  readonly #answered = signal<{ request: FrameRequest; error?: ErrorDetails } | undefined>(
    undefined,
  );
  protected readonly fault = computed(
    () => (this.#failedWork.value ?? this.#answered.value)?.error,
  );
  /** The work has no result, and the last frame is that of another. */
  readonly isStale = computed(
    () =>
      this.#failedWork.value !== undefined ||
      (this.fault.value !== undefined && this.lastFrame.value?.analysis !== this.analysis.value),
  );
  readonly frame = computed(() => (this.isStale.value ? undefined : this.lastFrame.value));
  /** What is on show is about to be replaced. */
  readonly isBusy = computed(() => {
    const [work, failed] = [this.work.value, this.#failedWork.value];
    if (failed) return failed.work !== work;
    return (
      this.analysis.value?.work !== work || this.#answered.value?.request !== this.#request.value
    );
  });

  readonly position = signal<Position>({ step: 0 });
  /** The position by name, so that it outlasts an edit, an error or a reload. */
  readonly landing = signal<Landing>({});
  /** The landing is for a trace that has yet to come, and stepping through the old one must not change it. */
  #isLanding = false;
  readonly seating = new Seating();
  /** Blocks that are shown whole, until the position changes. */
  readonly #opened = signal<{ at?: Position; names: string[] }>({ names: [] });
  readonly pointed = signal<Pointed | undefined>(undefined);
  readonly isPlaying = signal(false);
  readonly exercise: Exercise;

  readonly steps = computed(() => this.analysis.value?.trace.steps ?? []);
  readonly #following = computed(() => following(this.position.value, this.steps.value));
  readonly hasNext = computed(
    () => this.#following.value !== undefined || this.exercise.isAsking.value,
  );
  readonly #request = computed((): FrameRequest | undefined => {
    const [analysis, position] = [this.analysis.value, this.position.value];
    const [view, sections] = [this.view.value, this.sections.value];
    const [space, isAsked] = [this.seating.space.value, this.#isAsked.value];
    const opened = this.#opened.value.at === position ? this.#opened.value.names : [];
    return analysis && { analysis, position, view, sections, space, opened, isAsked };
  });
  readonly #isAsked = computed(() =>
    this.exercise.asksAbout(this.steps.value[this.position.value.step]),
  );

  constructor(
    readonly engine: Engine,
    onAnswer?: (question: Question, isRight: boolean) => void,
  ) {
    this.exercise = new Exercise(this.history, this.frame, onAnswer);
  }

  protected abstract analyse(work: Work, previous?: Analysis): Promise<Analysis>;
  protected abstract fetchFrame(request: FrameRequest, previous?: Frame): Promise<Frame>;

  /** A subclass calls this once its own fields are set. */
  protected start(): void {
    whenChanged(
      () => this.work.value,
      async (work, isCurrent) => {
        const shown = this.analysis.peek();
        const analysis = shown?.work === work ? shown : await this.#analyseAnyKind(work, shown);
        if (isCurrent()) this.#accept(analysis);
      },
      (work, error) => {
        this.#failedWork.value = { work, error: detailsOf(error) };
      },
    );
    whenChanged(
      () => this.#request.value,
      async (request) => {
        const frame = await this.fetchFrame(request, this.lastFrame.peek());
        batch(() => {
          this.lastFrame.value = frame;
          this.#answered.value = { request };
          if (frame.questions) this.isPlaying.value = false;
        });
      },
      (request, error) => {
        this.#answered.value = { request, error: detailsOf(error) };
      },
    );
  }

  async #analyseAnyKind(work: Work, previous?: Analysis): Promise<Analysis> {
    const replayed = await analyseAsLog(this.engine, work);
    return replayed ?? this.analyse(work, previous?.replay ? undefined : previous);
  }

  #accept(analysis: Analysis): void {
    const [doc, isNew] = [this.doc.peek(), analysis !== this.analysis.peek()];
    batch(() => {
      this.#failedWork.value = undefined;
      this.analysis.value = analysis;
      // The document takes the names that were found, so that the next edit starts from those.
      if (doc && doc.work !== analysis.work) this.history.amend({ ...doc, work: analysis.work });
      if (!isNew && !this.#isLanding) return;
      if (isNew && analysis.isReplaced && !this.#isLanding) this.landing.value = {};
      const position = landingIn(analysis, this.landing.peek(), this.exercise.isOn.peek());
      this.position.value = position;
      // A pass that waits takes its steps with it, and the user's place among them.
      if (analysis.waiting.length === 0) this.landing.value = landingAt(analysis, position);
      this.#isLanding = false;
    });
  }

  /** Makes `doc` the next in the history. Without a landing, the step stays. */
  protected commit(doc: Doc, landing?: Landing, typedIn?: string): void {
    batch(() => {
      this.history.commit(doc, this.landing.peek(), typedIn);
      if (landing) this.land(landing);
    });
  }

  /** Goes there now, or as soon as the work has a trace. */
  land(landing: Landing): void {
    const analysis = this.analysis.peek();
    this.#isLanding = !analysis || analysis.work !== this.work.peek();
    if (analysis && !this.#isLanding)
      this.go(landingIn(analysis, landing, this.exercise.isOn.peek()));
    else this.landing.value = landing;
  }

  /** A rewrite takes most of the text away, and is never one entry with the typing before it. */
  edit(source: string, isRewrite: boolean): void {
    const doc = this.doc.peek();
    if (doc && source !== doc.work.source)
      this.commit(withSource(doc, source), undefined, isRewrite ? undefined : "source");
  }

  /** The passes name what is on show. */
  choose(passes: Pass[], landing: Landing = {}, name = this.analysis.peek()?.function): void {
    const [doc, shown] = [this.doc.peek(), this.analysis.peek()];
    if (!doc || !shown) return;
    const { source, isBinary, dump } = doc.work;
    const namedIn = shown.source === source ? undefined : shown.source;
    const work = { source, isBinary, dump, function: name, passes, namedIn };
    const words = name === shown.function ? doc.arguments : undefined;
    this.commit({ ...withWork(doc, work), arguments: words, cloning: undefined }, landing);
  }

  undo = () => this.move(-1);
  redo = () => this.move(1);

  protected move(by: -1 | 1): void {
    batch(() => {
      const work = this.work.peek();
      const entry = this.history.move(by, this.landing.peek());
      if (entry && entry.doc.work !== work) this.land(entry.landing);
    });
  }

  retry = () => {
    const doc = this.doc.peek();
    if (doc) this.history.amend({ ...doc, work: { ...doc.work } });
  };

  /** Returns whether there was anywhere to go. */
  go(position: Position | undefined): boolean {
    const analysis = this.analysis.peek();
    if (!position || !analysis || this.#failedWork.peek()?.work === this.work.peek()) return false;
    batch(() => {
      this.position.value = clamped(position, analysis.trace.steps);
      if (!this.#isLanding) this.landing.value = landingAt(analysis, this.position.peek());
    });
    return true;
  }

  /** Opens a block that has more to show, and closes one that was opened. */
  toggleBlock = (name: string, hasMore: boolean) => {
    const names = this.#request.peek()?.opened ?? [];
    const others = names.filter((other) => other !== name);
    if (!hasMore && others.length === names.length) return;
    this.#opened.value = { at: this.position.peek(), names: hasMore ? [...others, name] : others };
  };

  /** Resolves once all of the block is on show. */
  openBlock(name: string): Promise<void> {
    this.toggleBlock(name, true);
    return this.settled();
  }

  /** Resolves once nothing on show is about to be replaced. */
  settled(): Promise<void> {
    return new Promise((resolve) => {
      const stop = effect(() => {
        if (!this.isBusy.value) queueMicrotask(() => resolve(stop()));
      });
    });
  }

  next = () => {
    // A step that has not arrived may have a question, which a second click must not pass over.
    if (this.exercise.isOn.value && this.isBusy.value) return true;
    return this.exercise.reveal() || this.go(this.#following.value);
  };
  previous = () => this.go(preceding(this.position.value));
  togglePlay = () => {
    // Something moves at once, or the button would seem not to have worked.
    if (!this.isPlaying.value && !this.next()) this.go({ step: 0 });
    this.isPlaying.value = !this.isPlaying.value && this.hasNext.value;
  };
}
