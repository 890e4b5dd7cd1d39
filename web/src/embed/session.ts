// The state of one embed: a workbench, on what the element's attributes ask for.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { detailsOf, type Engine } from "../engine/client";
import type { ErrorDetails, Section } from "../engine/protocol";
import { type Analysis, analyseAsWritten } from "../state/analysis";
import { decode } from "../state/decode";
import { type Work, withWork } from "../state/document";
import { analyse } from "../state/fitting";
import { type Frame, type FrameRequest, fetchFrame } from "../state/frame";
import { whenChanged } from "../state/latest";
import { unread } from "../state/pipeline";
import type { Landing, Position } from "../state/position";
import { BEFORES, DEFAULT_VIEW, DETAILS, oneOf } from "../state/view";
import { Workbench } from "../state/workbench";
import type { Announce } from "./contract";
import { badAttribute, faultOfChoices, faultOfLanding } from "./faults";
import type { Settings } from "./settings";

type Wanted = Pick<
  Settings,
  "v" | "src" | "source" | "pipeline" | "function" | "loop" | "dump" | "goal" | "arguments"
>;

export class Session extends Workbench {
  readonly isGuest = true;
  readonly meter = this.engine;
  readonly settings = signal<Settings | undefined>(undefined);
  readonly source = computed(() => this.work.value?.source);
  readonly pointedLine = signal<number | undefined>(undefined);
  readonly view = computed(() => ({
    ...DEFAULT_VIEW,
    detail: oneOf(DETAILS, this.settings.value?.detail) ?? DEFAULT_VIEW.detail,
    before: oneOf(BEFORES, this.settings.value?.before) ?? DEFAULT_VIEW.before,
  }));
  protected readonly sections = signal<Section[]>([]);

  /** What the element asked for last. A choice of the reader's stands until this changes. */
  #configured: Wanted | undefined;
  readonly #toLoad = signal<Wanted | undefined>(undefined);
  readonly loadError = signal<ErrorDetails | undefined>(undefined);
  #authorsLanding: Landing = { pass: 0 };
  /** The same, until the reader moves on or edits. Only then is it wrong if there is no such step. */
  readonly #landingToCheck = signal<Landing | undefined>(undefined);
  readonly #landingError = computed(() => {
    const [landing, analysis] = [this.#landingToCheck.value, this.analysis.value];
    const isCurrent = !this.#toLoad.value && analysis?.work === this.work.value;
    return landing && analysis && isCurrent
      ? faultOfLanding(analysis.trace.steps, landing)
      : undefined;
  });
  readonly #choiceError = computed(
    () => this.settings.value && faultOfChoices(this.settings.value),
  );
  readonly error = computed(
    () =>
      this.loadError.value ??
      this.fault.value ??
      this.#landingError.value ??
      this.#choiceError.value,
  );

  constructor(
    engine: Engine,
    private readonly announce: Announce,
  ) {
    super(engine, ({ prompt }, isRight) => announce("loopscope-answer", { prompt, isRight }));
    this.start();
    whenChanged(
      () => this.#toLoad.value,
      (wanted, isCurrent) => this.#load(wanted, isCurrent),
      (_, error) => {
        this.loadError.value = detailsOf(error);
      },
    );
    effect(() => {
      const error = this.error.value;
      if (error) untracked(() => announce("loopscope-error", error));
    });
    let told: Frame | undefined;
    effect(() => {
      const frame = this.lastFrame.value;
      if (!frame || (told?.analysis === frame.analysis && told.step === frame.step)) return;
      told = frame;
      const { phase = "", title = "" } = frame.step ?? {};
      untracked(() => announce("loopscope-step", { ...countsOf(frame), phase, title }));
    });
  }

  protected async analyse(work: Work, previous?: Analysis): Promise<Analysis> {
    if (work.origin?.kind === "authored") return analyseAsWritten(this.engine, work);
    return analyse(this.engine, work, previous);
  }

  protected fetchFrame(request: FrameRequest, previous?: Frame): Promise<Frame> {
    return fetchFrame(this.engine, request, previous);
  }

  configure(settings: Settings): void {
    const { v, src, source, pipeline, loop, dump, goal } = settings;
    const wanted = {
      v,
      src,
      source,
      pipeline,
      function: settings.function,
      loop,
      dump,
      goal,
      arguments: settings.arguments,
    };
    batch(() => {
      this.exercise.isOn.value = settings.exercise;
      this.settings.value = settings;
      if (JSON.stringify(wanted) === JSON.stringify(this.#configured)) return;
      this.#configured = wanted;
      this.#toLoad.value = wanted;
    });
  }

  async #load({ v, src, dump, ...wanted }: Wanted, isCurrent: () => boolean): Promise<void> {
    if (v !== "1" && v !== "2")
      throw badAttribute("This embed was written for a later version of Loopscope.");
    if (dump !== undefined && !/^\d+$/.test(dump)) throw badAttribute("`dump` takes a number.");
    const work: Work = {
      source: wanted.source ?? (await fetchSource(this.engine, src ?? "")),
      dump: dump === undefined ? undefined : Number(dump),
      function: wanted.function,
      passes: unread(wanted.pipeline ?? ""),
      origin: { kind: "authored", loop: wanted.loop },
    };
    if (!isCurrent()) return;
    batch(() => {
      this.#toLoad.value = this.loadError.value = undefined;
      const given = wanted.arguments?.split(/\s+/).filter(Boolean);
      const { goal, function: name } = wanted;
      const task = goal
        ? { task: 1, source: work.source, function: name, goal, arguments: given }
        : undefined;
      this.commit({ work, task }, this.#authorsLanding);
      this.#landingToCheck.value = this.#authorsLanding;
    });
  }

  goTo(landing: Landing): void {
    batch(() => {
      this.#authorsLanding = { pass: 0, ...landing };
      this.land(this.#authorsLanding);
      this.#landingToCheck.value = this.#authorsLanding;
    });
  }

  override go(position: Position | undefined): boolean {
    this.#landingToCheck.value = undefined;
    return super.go(position);
  }

  override edit(source: string, isRewrite: boolean): void {
    this.#reporting(() => super.edit(source, isRewrite));
  }

  protected override move(by: -1 | 1): void {
    this.#reporting(() => super.move(by));
  }

  /** Runs the passes on another function, or on one loop of it, as the attributes could have asked. */
  aimAt(name: string, loop: string | undefined): void {
    const doc = this.doc.peek();
    if (!doc) return;
    const { source, dump } = doc.work;
    const passes = doc.work.passes.map((pass) => ({ ...pass, loop: undefined }));
    const work: Work = { source, dump, function: name, passes, origin: { kind: "authored", loop } };
    this.#reporting(() => this.commit(withWork(doc, work), { pass: 0 }));
  }

  /** For a change of the reader's, which the host hears of if it is to the source. */
  #reporting(change: () => void): void {
    const before = this.source.peek();
    this.#landingToCheck.value = undefined;
    change();
    const source = this.source.peek();
    if (source === undefined || source === before) return;
    if (this.#configured) this.#configured = { ...this.#configured, source };
    this.announce("loopscope-edit", { source });
  }
}

async function fetchSource(engine: Engine, src: string): Promise<string> {
  const response = await fetch(src).catch(() => undefined);
  if (!response?.ok)
    throw badAttribute(
      `\`${src}\` could not be fetched${response ? ` (${response.status})` : ""}.`,
    );
  return (await decode(engine, src, new Uint8Array(await response.arrayBuffer()))).source;
}

export const countsOf = (frame: Frame | undefined) => ({
  step: frame?.step ? frame.position.step + 1 : 0,
  stepCount: frame?.analysis.trace.steps.length ?? 0,
});
