import { batch, computed, signal } from "@preact/signals";
import { detailsOf, type Engine } from "../engine/client";
import type { ErrorDetails, Section } from "../engine/protocol";
import { analyse, misnamed } from "./analysis";
import { unforced } from "./forcing";
import { type Form, formOf, formsOf } from "./forms";
import { whenChanged } from "./latest";
import type { Saved } from "./link";
import { Lookahead } from "./lookahead";
import type { Pass } from "./pipeline";
import { type Landing, landingIn } from "./position";
import type { Scout } from "./scout";
import { Stepping } from "./stepping";
import { DEFAULT_VIEW, type Position, type RunOptions, type ViewOptions, type Work } from "./work";

export type PanelName = "checklist" | Section;

const LONGEST_UNDO = 50;
/** No loop has the empty name, so the analysis picks one. */
const FIRST_PASS: Pass = { name: "peel", parameters: { count: "1" }, loop: "" };

/** All that the playground shows. Changing the work or the position fetches what follows from it. */
export class Store extends Stepping {
  readonly work = signal<Work | undefined>(undefined);
  readonly view = signal<ViewOptions>(DEFAULT_VIEW);
  readonly run = signal<RunOptions>({ isOpen: false });
  /** While the cloner is worked by hand: the pipeline that ends in the `clone` being put together. */
  readonly cloning = signal<Pass[] | undefined>(undefined);
  readonly panel = signal<PanelName | undefined>(undefined);
  /** Lines of the C source: the one that the pointer is on, or on whose code, and the editor's cursor's. */
  readonly hoveredLine = signal<number | undefined>(undefined);
  readonly cursorLine = signal<number | undefined>(undefined);
  readonly pointedLine = computed(() => this.hoveredLine.value ?? this.cursorLine.value);
  /** A message that is about something other than the work, such as a broken link. */
  readonly notice = signal<string | undefined>(undefined);

  readonly forms = signal<Form[]>([]);
  readonly #analysisError = signal<ErrorDetails | undefined>(undefined);
  readonly #frameError = signal<ErrorDetails | undefined>(undefined);
  readonly error = computed(() => this.#analysisError.value ?? this.#frameError.value);
  /** The error, if it has a place in the source. */
  readonly sourceError = computed(() => {
    const error = this.error.value;
    return error?.line !== undefined && error.side === undefined ? error : undefined;
  });
  readonly isC = computed(() => this.analysis.value?.language === "c");
  /** The analysis, unless the text has changed since and its lines may have moved. */
  readonly analysisOfText = computed(() =>
    this.analysis.value?.source === this.work.value?.source ? this.analysis.value : undefined,
  );
  /** The work with the names that the analysis settled on, so that a link to it has no stale ones. */
  readonly fittedWork = computed((): Work | undefined => {
    const [work, analysis] = [this.work.value, this.analysis.value];
    if (!work || analysis?.work !== work) return work;
    const dump = work.dump && analysis.dump;
    return { ...work, dump, function: work.function && analysis.function, passes: analysis.passes };
  });

  readonly undoable = signal<Partial<Work>[]>([]);
  /** The position belongs to work that has no analysis yet, and not to the trace on show. */
  readonly #isOpening = signal(false);
  /** Where to go when the next trace arrives. Without it, the position stays. */
  #landing: Landing | undefined;
  /** The latest work that came from the editor. */
  #edited: Work | undefined;
  /** The latest work that came from a link, where a name that is not found may be a typing slip. */
  #linked: Work | undefined;

  constructor(
    readonly engine: Engine,
    readonly scout: Scout,
  ) {
    super();
    const frames = new Lookahead(engine);
    whenChanged(
      () => this.work.value,
      (work, isCurrent) => this.#analyse(work, isCurrent),
      this.#analysisError,
    );
    whenChanged(
      () => {
        if (this.#isOpening.value) return undefined;
        const [analysis, panel] = [this.analysis.value, this.panel.value];
        const sections: Section[] =
          panel && panel !== "checklist" ? ["invariants", panel] : ["invariants"];
        const position = this.place.value;
        const revealed = this.exercise.revealedIn(analysis);
        return analysis && { analysis, position, view: this.view.value, sections, revealed };
      },
      async (request) => {
        const frame = await frames.fetch(request, this.frame.peek());
        batch(() => {
          this.show(frame);
          this.#frameError.value = undefined;
        });
      },
      this.#frameError,
    );
  }

  /** The position, unless it still waits for a trace to land in. */
  get settledPosition(): Position | undefined {
    return this.#landing ? undefined : this.position.peek();
  }

  /** Replaces the work, as an example or a file does. */
  open(work: Work, landing: Landing = {}): void {
    const current = this.work.value;
    this.#landing = { pass: 0, ...landing };
    batch(() => {
      if (current)
        this.#remember({ function: undefined, isBinary: undefined, dump: undefined, ...current });
      // A copy, so that the example that is on show can be opened again.
      this.work.value = { ...work };
      this.#isOpening.value = true;
      this.setView({ collapsed: [] });
      this.run.value = { isOpen: false };
      this.cloning.value = undefined;
      this.isPlaying.value = false;
      this.notice.value = undefined;
    });
  }

  openLink({ work, position, view, run, cloning, isExercise = false }: Saved): void {
    batch(() => {
      this.open(work);
      this.#linked = this.work.value;
      if (position) {
        this.#landing = undefined;
        this.position.value = position;
      }
      this.view.value = view;
      this.run.value = run;
      this.cloneByHand(cloning);
      this.exercise.switchTo(isExercise);
    });
  }

  /** Opens other text under the last pass that was chosen. */
  openSource(source: string, isBinary = false): void {
    const last = this.work.value?.passes.at(-1) ?? FIRST_PASS;
    this.open({ source, isBinary, passes: [this.portable(last, last.loop)] });
  }

  /** The pass as it suits another function, where the blocks and values that it names mean nothing. */
  portable(pass: Pass, loop = ""): Pass {
    const form = formOf(this.forms.peek(), pass);
    if (form?.needsNames) return FIRST_PASS;
    return form?.actsOnFunction ? pass : { ...unforced(pass), loop };
  }

  /** Opens the cloner on the last of `passes`, or closes it. */
  cloneByHand(passes: Pass[] | undefined): void {
    batch(() => {
      this.cloning.value = passes;
      this.isPlaying.value = false;
      if (passes && this.run.value.isOpen) this.run.value = { ...this.run.value, isOpen: false };
    });
  }

  /** Typing has its own undo, in the editor. */
  edit(source: string): void {
    if (!this.work.value || source === this.work.value.source) return;
    this.#edited = { ...this.work.value, source };
    this.work.value = this.#edited;
  }

  choose(passes: Pass[], name = this.analysis.value?.function, landing: Landing = {}): void {
    const work = this.work.value;
    if (!work) return;
    this.#remember({ function: work.function, passes: work.passes });
    this.#landing = landing;
    this.#changeTo({ ...work, function: name, passes });
  }

  /** Takes the last pass to another function. */
  chooseFunction(name: string, loop?: string): void {
    this.choose([this.portable(this.analysis.value?.passes.at(-1) ?? FIRST_PASS, loop)], name);
  }

  /** Reads another dump of a log, under the same passes. */
  chooseDump(dump: number): void {
    const work = this.work.value;
    if (!work) return;
    this.#remember({ dump: work.dump });
    this.#landing = { pass: 0 };
    batch(() => {
      this.run.value = { isOpen: this.run.value.isOpen };
      this.work.value = { ...work, dump };
    });
  }

  /** Runs a variation of the passes on show, and keeps the user's place in them. */
  rerun(passes: Pass[], landing: Landing): void {
    this.choose(passes, undefined, landing);
  }

  undo(): void {
    const [work, earlier] = [this.work.value, this.undoable.value.at(-1)];
    if (!work || !earlier) return;
    this.undoable.value = this.undoable.value.slice(0, -1);
    this.#landing = {};
    this.#changeTo({ ...work, ...earlier });
  }

  retry(): void {
    if (this.work.value) this.work.value = { ...this.work.value };
  }

  /** An exercise starts where the work opens. */
  toggleExercise(): void {
    const analysis = this.analysis.value;
    batch(() => {
      this.exercise.switchTo(!this.exercise.isOn.value);
      if (!analysis || !this.exercise.isOn.value) return;
      this.go(landingIn(analysis, { pass: 0 }));
      this.run.value = { ...this.run.value, isOpen: false };
      this.panel.value = undefined;
      this.cloneByHand(undefined);
    });
  }

  setView(change: Partial<ViewOptions>): void {
    this.view.value = { ...this.view.value, ...change };
  }

  override go(position: Position | undefined): boolean {
    // If the new work failed, the old trace stays on show and can still be stepped through.
    if (this.#analysisError.value) this.#isOpening.value = false;
    return super.go(position);
  }

  /** Other passes give another result, and another function takes other arguments. */
  #changeTo(work: Work): void {
    const [{ isOpen, arguments: words }, shown] = [this.run.value, this.analysis.value];
    const isSameFunction =
      work.source === shown?.source && (work.function ?? shown.function) === shown.function;
    batch(() => {
      this.run.value = { isOpen, arguments: isSameFunction ? words : undefined };
      this.cloning.value = undefined;
      this.work.value = work;
    });
  }

  #remember(work: Partial<Work>): void {
    this.undoable.value = [...this.undoable.value.slice(1 - LONGEST_UNDO), work];
  }

  async #analyse(work: Work, isCurrent: () => boolean): Promise<void> {
    if (this.forms.peek().length === 0)
      this.forms.value = formsOf((await this.engine.call({ op: "passes" })).passes);
    const analysis = await analyse(this.engine, work, this.analysis.peek()).catch((error) => {
      const { code } = detailsOf(error);
      if (code !== "bad-pipeline" && (code !== "unknown-block" || this.analysis.peek()))
        throw error;
      // Only a link can hold passes that the controls could not make, or mend. Keep its program.
      this.notice.value = `This link’s passes were left out: ${detailsOf(error).message}`;
      if (isCurrent()) this.work.value = { ...work, passes: [FIRST_PASS] };
    });
    const slip = analysis && work === this.#linked && (await misnamed(this.engine, analysis));
    if (!analysis || !isCurrent()) return;
    batch(() => {
      if (slip) this.notice.value = `This link was not followed exactly: ${slip}`;
      const shown = this.analysis.peek();
      // A small edit keeps the step, but another function pasted over this one starts afresh.
      const isReplaced =
        work === this.#edited &&
        (analysis.function !== shown?.function || analysis.language !== shown.language);
      if (this.#landing || isReplaced)
        this.position.value = landingIn(analysis, this.#landing ?? {});
      this.#landing = undefined;
      this.analysis.value = analysis;
      this.#isOpening.value = false;
      this.#analysisError.value = undefined;
    });
  }
}
