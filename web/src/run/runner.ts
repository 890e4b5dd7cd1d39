import { batch, computed, signal } from "@preact/signals";
import { detailsOf } from "../engine/client";
import type { ErrorDetails } from "../engine/protocol";
import type { Arguments } from "../state/document";
import { whenChanged } from "../state/latest";
import type { Store } from "../state/store";
import { type Execution, execute } from "./execution";
import { argumentsFromWords, fieldsOf, type Signature, signatureOf, wordsOf } from "./fields";

/** The state of running both programs. */
export class Runner {
  readonly isOpen = computed(() => this.store.isRunning.value && !this.store.isReplaying.value);
  readonly arguments = computed(() => this.store.doc.value?.arguments);
  readonly signature = signal<Signature | undefined>(undefined);
  /** This keeps its last good value. `execution` is the one to show. */
  readonly lastExecution = signal<Execution | undefined>(undefined);
  readonly #outcome = signal<{ request: object; error?: ErrorDetails } | undefined>(undefined);
  readonly error = computed(() =>
    this.store.isStale.value ? undefined : this.#outcome.value?.error,
  );
  readonly execution = computed(() =>
    this.error.value || this.store.isStale.value ? undefined : this.lastExecution.value,
  );
  readonly isBusy = computed(
    () => this.#request.value !== undefined && this.#request.value !== this.#outcome.value?.request,
  );
  readonly index = signal(0);
  readonly isPlaying = signal(false);
  readonly length = computed(() => this.execution.value?.ticks.length ?? 0);
  readonly tick = computed(() => this.execution.value?.ticks[this.index.value]);

  readonly #request = computed(() => {
    const { analysisOfText, edited, view, isStale } = this.store;
    const analysis = this.isOpen.value && !isStale.value ? analysisOfText.value : undefined;
    const [after, space] = [edited.value?.text, this.store.seating.space.value];
    return analysis && { analysis, given: this.arguments.value, after, view: view.value, space };
  });

  constructor(private readonly store: Store) {
    whenChanged(
      () => this.#request.value,
      async (request) => {
        const { analysis, given, after, view, space } = request;
        const signature = await signatureOf(store.engine, analysis);
        this.signature.value = signature;
        const options = { arguments: wordsOf(fieldsOf(signature, given)), after };
        const execution = await execute(store.engine, analysis, options, view, space);
        batch(() => {
          this.lastExecution.value = execution;
          this.#outcome.value = { request };
          this.go(this.index.peek());
        });
      },
      (request, error) => {
        this.#outcome.value = { request, error: detailsOf(error) };
      },
    );
  }

  setOpen(isOpen: boolean): void {
    batch(() => {
      if (isOpen) {
        this.lastExecution.value = this.signature.value = this.#outcome.value = undefined;
        this.store.cloneByHand(undefined);
      }
      this.store.isRunning.value = isOpen;
      this.#rewind();
    });
  }

  /** Left out, the engine's examples are used. */
  setArguments(given: Arguments | undefined, typedIn?: string): void {
    this.store.change({ arguments: given }, typedIn);
    this.#rewind();
  }

  /** On the words of a counterexample. */
  runOn(words: string[]): void {
    batch(() => {
      this.setArguments(argumentsFromWords(words));
      if (!this.isOpen.value) this.setOpen(true);
    });
  }

  #rewind(): void {
    this.index.value = 0;
    this.isPlaying.value = false;
    this.store.isPlaying.value = false;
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
