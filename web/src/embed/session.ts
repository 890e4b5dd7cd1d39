// The state of one embed.
import { batch, computed, effect, signal } from "@preact/signals";
import { detailsOf, type Engine } from "../engine/client";
import type { ErrorDetails, JobRequest } from "../engine/protocol";
import type { Analysis } from "../state/analysis";
import { type Frame, fetchFrame } from "../state/frame";
import { whenChanged } from "../state/latest";
import { type Pass, spellPipeline } from "../state/pipeline";
import { type Landing, landingIn } from "../state/position";
import { Stepping } from "../state/stepping";
import { DEFAULT_VIEW, detailNamed, type Position } from "../state/work";
import type { Announce } from "./contract";
import type { Settings } from "./settings";
import { badAttribute, fetchSource, positionNamed, traceOf } from "./trace";

type Wanted = Pick<Settings, "v" | "src" | "source" | "pipeline" | "function" | "loop" | "dump">;

export class Session extends Stepping {
  readonly settings = signal<Settings | undefined>(undefined);
  readonly source = signal<string | undefined>(undefined);
  readonly pointedLine = signal<number | undefined>(undefined);
  readonly #wanted = signal<Wanted | undefined>(undefined);
  readonly #traceError = signal<ErrorDetails | undefined>(undefined);
  /** A step that has no such name. Going to another one ends it. */
  readonly #stepError = signal<ErrorDetails | undefined>(undefined);
  readonly #frameError = signal<ErrorDetails | undefined>(undefined);
  readonly error = computed(
    () => this.#traceError.value ?? this.#stepError.value ?? this.#frameError.value,
  );
  readonly view = computed(() => ({
    ...DEFAULT_VIEW,
    detail: detailNamed(this.settings.value?.detail ?? null) ?? DEFAULT_VIEW.detail,
  }));
  /** What the element asked for last. A choice of the reader's stands until this changes. */
  #configured: Wanted | undefined;
  #namedStep: string | null = null;
  /** Where to go in the next trace. An edit keeps the reader's place. */
  #land: ((analysis: Analysis) => Position) | undefined;
  #isTracing = false;

  constructor(
    private readonly engine: Engine,
    private readonly announce: Announce,
  ) {
    super(({ prompt }, isRight) => announce("loopscope-answer", { prompt, isRight }));
    whenChanged(
      () => this.#wanted.value,
      (wanted, isCurrent) => this.#trace(wanted, isCurrent),
      this.#traceError,
    );
    whenChanged(
      () => {
        const analysis = this.analysis.value;
        const revealed = this.exercise.revealedIn(analysis);
        return (
          analysis && {
            analysis,
            position: this.position.value,
            view: this.view.value,
            sections: [],
            revealed,
          }
        );
      },
      async (request) => this.#present(await fetchFrame(engine, request, this.frame.peek())),
      this.#frameError,
    );
    effect(() => {
      if (this.error.value) announce("loopscope-error", this.error.value);
    });
  }

  configure(settings: Settings): void {
    const { v, src, source, pipeline, loop, dump } = settings;
    const wanted = { v, src, source, pipeline, function: settings.function, loop, dump };
    batch(() => {
      if (settings.exercise !== this.exercise.isOn.peek())
        this.exercise.switchTo(settings.exercise);
      this.settings.value = settings;
      if (JSON.stringify(wanted) === JSON.stringify(this.#configured)) return;
      this.#configured = wanted;
      this.#want(wanted, (analysis) => positionNamed(analysis, this.#namedStep));
    });
  }

  edit(source: string): void {
    if (this.#configured) this.#configured = { ...this.#configured, source };
    this.#amend({ source }, this.#land);
    this.announce("loopscope-edit", { source });
  }

  rerun(passes: Pass[], landing: Landing): void {
    this.#amend({ pipeline: spellPipeline(passes), loop: undefined }, (it) =>
      landingIn(it, landing),
    );
  }

  retry = () => this.#amend({}, this.#land);

  goToNamed(step: string | null): void {
    this.#namedStep = step;
    const analysis = this.analysis.peek();
    if (!analysis || this.#isTracing) {
      this.#land = (it) => positionNamed(it, step);
      return;
    }
    this.#tryToGo(() => positionNamed(analysis, step));
  }

  override go(position: Position | undefined): boolean {
    this.#stepError.value = undefined;
    return super.go(position);
  }

  #tryToGo(find: () => Position): void {
    try {
      this.go(find());
    } catch (error) {
      this.#stepError.value = detailsOf(error);
    }
  }

  #amend(change: Partial<Wanted>, land: ((analysis: Analysis) => Position) | undefined): void {
    const wanted = this.#wanted.peek();
    if (wanted) this.#want({ ...wanted, ...change }, land);
  }

  #want(wanted: Wanted, land: ((analysis: Analysis) => Position) | undefined): void {
    [this.#land, this.#isTracing] = [land, true];
    this.source.value = wanted.source;
    this.#wanted.value = wanted;
  }

  async #trace({ v, src, dump, ...names }: Wanted, isCurrent: () => boolean): Promise<void> {
    if (v !== "1") throw badAttribute("This embed was written for a later version of Loopscope.");
    if (dump !== undefined && !/^\d+$/.test(dump)) throw badAttribute("`dump` takes a number.");
    const source = names.source ?? (await fetchSource(this.engine, src ?? ""));
    if (isCurrent()) this.source.value = source;
    const job: JobRequest = {
      ...names,
      source,
      dump: dump === undefined ? undefined : Number(dump),
    };
    const analysis = await traceOf(this.engine, job);
    if (!isCurrent()) return;
    const land = this.#land;
    [this.#land, this.#isTracing] = [undefined, false];
    batch(() => {
      this.analysis.value = analysis;
      this.#traceError.value = undefined;
      this.#tryToGo(() => land?.(analysis) ?? this.position.peek());
    });
  }

  #present(frame: Frame): void {
    const shown = this.frame.peek();
    this.show(frame);
    this.#frameError.value = undefined;
    if (shown?.analysis === frame.analysis && shown.step === frame.step) return;
    this.announce("loopscope-step", {
      ...countsOf(frame),
      phase: frame.step?.phase ?? "",
      title: frame.step?.title ?? "",
    });
  }
}

export const countsOf = (frame: Frame | undefined) => ({
  step: frame?.step ? frame.position.step + 1 : 0,
  stepCount: frame?.analysis.trace.steps.length ?? 0,
});
