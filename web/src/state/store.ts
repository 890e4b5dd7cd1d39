import { batch, computed, signal } from "@preact/signals";
import type { Engine } from "../engine/client";
import type { BlameReply, Section, Task } from "../engine/protocol";
import type { Analysis } from "./analysis";
import { type Doc, docOfTask, type Work, withSource, withWork } from "./document";
import { analyse } from "./fitting";
import { follow } from "./following";
import { unforced } from "./forcing";
import { type Form, formOf, formsOf } from "./forms";
import type { Frame, FrameRequest } from "./frame";
import type { Saved } from "./link";
import { Lookahead } from "./lookahead";
import { FIRST_PASS, hasUnread, type Pass, readPasses } from "./pipeline";
import type { Landing } from "./position";
import { isSought } from "./replay";
import type { Scout } from "./scout";
import { DEFAULT_VIEW, type PanelName, type ViewOptions } from "./view";
import { Workbench } from "./workbench";

const newDraft = () => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;

/** The playground: a workbench, and the ways in which this page looks at it and opens programs. */
export class Store extends Workbench {
  readonly isGuest = false;
  readonly view = signal<ViewOptions>(DEFAULT_VIEW);
  readonly isRunning = signal(false);
  readonly panel = signal<PanelName | undefined>(undefined);
  protected readonly sections = computed((): Section[] => {
    const panel = this.panel.value;
    return panel && panel !== "checklist" ? ["invariants", panel] : ["invariants"];
  });
  readonly cloning = computed(() => {
    const cloning = this.doc.value?.cloning;
    return hasUnread(cloning) ? undefined : cloning;
  });
  /** Lines of the C source: the one that the pointer is on, or on whose code, and the editor's cursor's. */
  readonly hoveredLine = signal<number | undefined>(undefined);
  readonly cursorLine = signal<number | undefined>(undefined);
  readonly pointedLine = computed(() => this.hoveredLine.value ?? this.cursorLine.value);
  /** A message that is about something other than the work, such as a broken link. */
  readonly notice = signal<string | undefined>(undefined);
  /** How many programs have been opened. */
  readonly openings = signal(0);
  /** Called just before another program is opened from within the page. */
  onLeave = () => {};

  /** Called with a state of a draft that its later ones do not stand for. */
  onSetAside = (_doc: Doc) => {};
  #beforeDeleting: Doc | undefined;

  readonly forms = signal<Form[]>([]);
  /** The name of the pass that shows what the others have made possible. */
  readonly payoff = signal("");
  readonly error = this.fault;
  /** The error, if it has a place in the source. */
  readonly sourceError = computed(() => {
    const error = this.error.value;
    return error?.line !== undefined && error.side === undefined ? error : undefined;
  });
  readonly isC = computed(() => this.analysis.value?.language === "c" && !this.isReplaying.value);
  /** The analysis, unless the text has changed since and its lines may have moved. */
  readonly analysisOfText = computed(() =>
    this.analysis.value?.source === this.work.value?.source ? this.analysis.value : undefined,
  );
  /** The edited result, if it was made from the function on show. Any other is only kept. */
  readonly edited = computed(() => {
    const [edited, analysis] = [this.doc.value?.edited, this.analysisOfText.value];
    if (!edited || !analysis) return undefined;
    const { source, dump = analysis.dump, function: name = analysis.function } = edited.from;
    const belongs =
      source === analysis.source && dump === analysis.dump && name === analysis.function;
    return belongs ? edited : undefined;
  });
  readonly isReplaying = computed(() => this.analysis.value?.replay !== undefined);
  /** In a replay: what was typed to find a pass, and what the check along the log has found. */
  readonly passSought = signal("");
  readonly blame = signal<{ analysis: Analysis; found: BlameReply } | undefined>(undefined);
  readonly #frames: Lookahead;

  constructor(
    engine: Engine,
    readonly scout: Scout,
    /** A check can take seconds, and must hold up no step. */
    readonly checker: Engine,
    readonly meter: Engine,
    /** For the answer to a task. */
    readonly marker: Engine,
  ) {
    super(engine);
    this.#frames = new Lookahead(engine);
    this.start();
  }

  protected async analyse(work: Work, previous?: Analysis): Promise<Analysis> {
    if (this.forms.peek().length === 0) {
      const { passes, payoff } = await this.engine.call({ op: "passes" });
      [this.forms.value, this.payoff.value] = [formsOf(passes), payoff];
    }
    await this.#readOtherPipelines();
    const analysis = await analyse(this.engine, work, previous);
    if (work.namedIn !== undefined && analysis.work !== work) await this.#followCloning(work);
    if (analysis.slips.length > 0 && work === this.work.peek())
      this.notice.value = analysis.slips.map((slip) => slip.replace(/[^?]$/, "$&.")).join(" ");
    return analysis;
  }

  /** A link may hold two more than the work's own. */
  async #readOtherPipelines(): Promise<void> {
    const { cloning, edited } = this.doc.peek() ?? {};
    if (!hasUnread(cloning) && !hasUnread(edited?.from.passes)) return;
    const readCloning = cloning && (await readPasses(this.engine, cloning));
    const from = edited && {
      ...edited.from,
      passes: await readPasses(this.engine, edited.from.passes),
    };
    const doc = this.doc.peek();
    if (!doc || doc.cloning !== cloning || doc.edited !== edited) return;
    this.history.amend({
      ...doc,
      cloning: readCloning,
      edited: edited && from && { ...edited, from },
    });
  }

  async #followCloning(work: Work): Promise<void> {
    const cloning = this.cloning.peek();
    if (!cloning) return;
    const { passes } = await follow(this.engine, work, cloning);
    const doc = this.doc.peek();
    const isWhole = passes.every((pass): pass is Pass => pass !== undefined && pass.loop !== "");
    if (doc?.work !== work || doc.cloning !== cloning) return;
    this.history.amend({ ...doc, cloning: isWhole ? passes : undefined });
    if (!isWhole) this.notice.value = "A block that you had picked is gone. Undo brings it back.";
  }

  protected fetchFrame(request: FrameRequest, previous?: Frame): Promise<Frame> {
    return this.#frames.fetch(request, previous);
  }

  /** What the address holds. */
  get saved(): Saved | undefined {
    const doc = this.doc.value;
    const looks = { view: this.view.value, panel: this.panel.value };
    const modes = { isRunning: this.isRunning.value, isExercise: this.exercise.isOn.value };
    return doc && { doc, landing: this.landing.value, ...looks, ...modes };
  }

  /** Shows what the address holds. The browser has made an entry in its own history already. */
  restore({ doc, landing, view, panel, isRunning = false, isExercise = false }: Saved): void {
    batch(() => {
      this.#replace(doc, { pass: 0, ...landing });
      this.view.value = view;
      this.panel.value = panel;
      this.isRunning.value = isRunning;
      this.exercise.isOn.value = isExercise;
    });
  }

  openLink(saved: Saved): void {
    this.onLeave();
    this.restore(saved);
  }

  openExample(work: Work, landing: Landing = {}, written?: string): void {
    this.onLeave();
    // A copy, so that the example that is on show can be opened again.
    this.#replace({ work: { ...work }, written }, { pass: 0, ...landing });
  }

  /** Opens other text under the passes on show, as far as they fit it. */
  openSource(source: string, isBinary = false, written?: string): void {
    const shown = this.analysis.peek();
    const passes = shown?.passes.length ? shown.passes.map(unforced) : [FIRST_PASS];
    const names = { function: shown?.function, passes, namedIn: shown?.source };
    const work: Work = { source, isBinary, ...names, origin: { kind: "opened" } };
    this.onLeave();
    this.#replace({ work, written, draft: newDraft() }, { pass: 0 });
  }

  openTask(task: Task): void {
    this.onLeave();
    this.#replace(docOfTask(task), {});
  }

  /** Goes from a log to a program that was taken from it. */
  branchOff(work: Work): void {
    this.onLeave();
    this.#replace({ work, written: this.doc.peek()?.written }, { pass: 0 });
  }

  /** Shows what another compiler did, and no pass of ours. */
  replay(work: Pick<Work, "source" | "function">): void {
    const doc = this.doc.peek();
    if (doc) this.commit(withWork(doc, { ...work, passes: [] }), { pass: 0 });
  }

  /** Goes to the first pass of a log that has this in its name, unless the one on show has. */
  seekPass(sought: string): void {
    this.passSought.value = sought;
    const steps = this.steps.peek();
    const [shown, step] = [
      steps[this.position.peek().step],
      steps.findIndex((step) => isSought(step, sought)),
    ];
    if (step >= 0 && !(shown && isSought(shown, sought))) this.go({ step });
  }

  #replace(doc: Doc, landing: Landing): void {
    batch(() => {
      this.#beforeDeleting = undefined;
      this.commit(doc, landing);
      this.setView({ collapsed: [] });
      this.isRunning.value = false;
      this.isPlaying.value = false;
      this.notice.value = undefined;
      this.passSought.value = "";
      this.openings.value++;
    });
  }

  /** What was undone is about to leave the history. It stays among the recent programs, as its own draft. */
  protected override commit(doc: Doc, landing?: Landing, typedIn?: string): void {
    const isFork = doc.draft !== undefined && this.history.canRedo.peek();
    super.commit(isFork ? { ...doc, draft: newDraft() } : doc, landing, typedIn);
  }

  override edit(source: string, isRewrite: boolean): void {
    const doc = this.doc.peek();
    if (!doc || source === doc.work.source) return;
    // A draft that is being deleted key by key stays among the recent programs as it was.
    const isShrinking = source.length < doc.work.source.length;
    if (!isShrinking) this.#beforeDeleting = undefined;
    else this.#beforeDeleting ??= doc;
    const whole = this.#beforeDeleting;
    if (whole?.draft && source.length < whole.work.source.length / 2) {
      this.onSetAside({ ...whole, draft: newDraft() });
      this.#beforeDeleting = { ...whole, draft: undefined };
    }
    const draft = (!isRewrite && doc.draft) || newDraft();
    const edited = withSource(doc, source);
    const work = isRewrite ? { ...edited.work, isPasted: true } : edited.work;
    this.commit({ ...edited, work, draft }, undefined, isRewrite ? undefined : "source");
  }

  /** Puts the C that the repairs made in the place of the source, which stays among the recent programs. */
  takeOver(mended: string): void {
    const doc = this.doc.peek();
    if (doc) this.commit({ ...withSource(doc, mended), draft: newDraft() });
  }

  /** Changes a part of the document that the trace does not depend on. */
  change(
    change: Pick<Doc, "edited" | "arguments" | "cloning" | "written" | "task">,
    typedIn?: string,
  ): void {
    const doc = this.doc.peek();
    const draft = doc?.draft ?? (change.edited && newDraft());
    if (doc) this.commit({ ...doc, ...change, draft }, undefined, typedIn);
  }

  /** From now on `text` stands for the result of `analysis`, and the user may change it. */
  editResult({ source, work, dump, function: name, passes }: Analysis, text: string): void {
    const from = { source, isBinary: work.isBinary, dump, function: name, passes };
    this.change({ edited: { text, from } });
  }

  /** Goes back to the program and the passes that the edited result was made from. */
  returnToEdited(): void {
    const doc = this.doc.peek();
    if (doc?.edited)
      this.commit({ ...withWork(doc, doc.edited.from), draft: newDraft() }, { pass: 0 });
  }

  /** Opens the cloner on the last of `passes`, or closes it. */
  cloneByHand(cloning: Pass[] | undefined): void {
    batch(() => {
      if (cloning !== this.cloning.peek()) this.change({ cloning });
      this.isPlaying.value = false;
      if (cloning) this.isRunning.value = false;
    });
  }

  /** Takes the last pass to another function, where the blocks and values that it names mean nothing. */
  chooseFunction(name: string, loop = ""): void {
    const passes = this.work.peek()?.passes;
    const last = (hasUnread(passes) ? undefined : passes?.at(-1)) ?? FIRST_PASS;
    const form = formOf(this.forms.peek(), last);
    const pass = form?.needsNames ? FIRST_PASS : unforced(last);
    this.choose([form?.actsOnFunction && !form.needsNames ? pass : { ...pass, loop }], {}, name);
  }

  /** Goes to the end of the payoff, which becomes the last pass if it is not. */
  showPayoff = () => {
    const [passes = [], name] = [this.analysis.peek()?.passes, this.payoff.peek()];
    if (passes.at(-1)?.name === name) this.land({ step: "last" });
    else this.choose([...passes, { name, parameters: {} }], { step: "last" });
  };

  /** Reads another dump of a log, under the same passes. */
  chooseDump(dump: number): void {
    const doc = this.doc.peek();
    if (doc)
      this.commit({ ...withWork(doc, { ...doc.work, dump }), arguments: undefined }, { pass: 0 });
  }

  /** An exercise starts where the work opens. */
  toggleExercise(): void {
    batch(() => {
      this.exercise.isOn.value = !this.exercise.isOn.value;
      if (!this.exercise.isOn.value) return;
      this.cloneByHand(undefined);
      this.land({ pass: 0 });
      this.isRunning.value = false;
      this.panel.value = undefined;
    });
  }

  startExerciseAgain(): void {
    batch(() => {
      this.exercise.startAgain();
      this.land({ pass: 0 });
    });
  }

  setView(change: Partial<ViewOptions>): void {
    this.view.value = { ...this.view.value, ...change };
  }
}
