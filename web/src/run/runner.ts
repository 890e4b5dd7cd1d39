import { batch, computed, signal } from "@preact/signals";
import type { CheckReply, ErrorDetails } from "../engine/protocol";
import type { Analysis } from "../state/analysis";
import { whenChanged } from "../state/latest";
import type { Store } from "../state/store";
import type { RunOptions } from "../state/work";
import { checkThrough, type Execution, execute } from "./execution";

/** The state of running both programs, and the check's verdict on a finished transform. */
export class Runner {
  readonly options = computed(() => this.store.run.value);
  readonly isOpen = computed(() => this.store.run.value.isOpen);
  /** Keeps its last good value while there is an error. */
  readonly execution = signal<Execution | undefined>(undefined);
  readonly error = signal<ErrorDetails | undefined>(undefined);
  readonly index = signal(0);
  readonly isPlaying = signal(false);
  readonly length = computed(() => this.execution.value?.ticks.length ?? 0);
  readonly tick = computed(() => this.execution.value?.ticks[this.index.value]);

  /** The pass that the step on show has just finished applying to a loop, if it has. */
  readonly finishedPass = computed(() => {
    const { analysis, position, step } = this.store.frame.value ?? {};
    if (!analysis || !position || !step || position.part !== undefined) return undefined;
    const result = analysis.trace.results[step.result];
    const isLast = analysis.trace.steps[position.step + 1]?.result !== step.result;
    return isLast && result?.status === "applied" ? result.pass : undefined;
  });
  readonly #checked = signal<{ analysis: Analysis; pass: number; reply: CheckReply } | undefined>(
    undefined,
  );
  readonly verdict = computed(() => {
    const checked = this.#checked.value;
    const isCurrent =
      checked?.analysis === this.store.frame.value?.analysis &&
      checked?.pass === this.finishedPass.value;
    return isCurrent ? checked?.reply : undefined;
  });
  readonly isKnownWrong = computed(
    () => this.store.analysis.value?.trace.results.some((it) => it.isKnownWrong) ?? false,
  );
  readonly verdictError = signal<ErrorDetails | undefined>(undefined);

  constructor(private readonly store: Store) {
    whenChanged(
      () => {
        const [analysis, options, view] = [store.analysis.value, store.run.value, store.view.value];
        return analysis && options.isOpen ? { analysis, options, view } : undefined;
      },
      async ({ analysis, options, view }) => {
        const execution = await execute(
          store.engine,
          analysis,
          options,
          view,
          this.execution.peek(),
        );
        batch(() => {
          this.execution.value = execution;
          this.error.value = undefined;
          this.go(this.index.peek());
        });
      },
      this.error,
    );
    whenChanged(
      () => {
        const [analysis, pass] = [store.frame.value?.analysis, this.finishedPass.value];
        return analysis && pass !== undefined && !this.verdict.peek()
          ? { analysis, pass }
          : undefined;
      },
      async ({ analysis, pass }) => {
        this.verdictError.value = undefined;
        this.#checked.value = {
          analysis,
          pass,
          reply: await checkThrough(store.engine, analysis, pass),
        };
      },
      this.verdictError,
    );
  }

  change(options: Partial<RunOptions>): void {
    batch(() => {
      if (options.isOpen) {
        this.execution.value = undefined;
        this.store.cloneByHand(undefined);
      }
      this.store.run.value = { ...this.store.run.value, ...options };
      this.index.value = 0;
      this.isPlaying.value = false;
      this.store.isPlaying.value = false;
    });
  }

  go(index: number): void {
    this.index.value = Math.max(0, Math.min(index, this.length.peek() - 1));
  }

  readonly hasNext = computed(() => this.index.value + 1 < this.length.value);
  next = () => this.go(this.index.value + 1);
  previous = () => this.go(this.index.value - 1);
  togglePlay = () => {
    if (!this.isPlaying.value) this.go(this.hasNext.value ? this.index.value + 1 : 0);
    this.isPlaying.value = !this.isPlaying.value && this.hasNext.value;
  };
}
