// The documents that the user has been through, for undo and redo.
import { computed, signal } from "@preact/signals";
import type { Doc } from "./document";
import type { Landing } from "./position";

export interface Entry {
  doc: Doc;
  /** The step that was on show when the user left it. */
  landing: Landing;
}

const MOST_ENTRIES = 500;
/** Typing in one place is one entry until it pauses for so long. */
const PAUSE_MS = 1000;

export class History {
  readonly #state = signal<{ entries: Entry[]; index: number }>({ entries: [], index: -1 });
  readonly state = computed(() => this.#state.value);
  readonly doc = computed(() => this.#state.value.entries[this.#state.value.index]?.doc);
  readonly canUndo = computed(() => this.#state.value.index > 0);
  readonly canRedo = computed(() => this.#state.value.index + 1 < this.#state.value.entries.length);
  #typing: { place: string; time: number } | undefined;

  /** `typedIn` names the place, if the change is a keystroke. */
  commit(doc: Doc, left: Landing, typedIn?: string): void {
    const [last, time] = [this.#typing, performance.now()];
    this.#typing = typedIn === undefined ? undefined : { place: typedIn, time };
    if (last && last.place === typedIn && time - last.time < PAUSE_MS) {
      this.amend(doc);
      return;
    }
    const past = this.#with({ landing: left }).slice(0, this.#state.peek().index + 1);
    const entries = [...past.slice(1 - MOST_ENTRIES), { doc, landing: {} }];
    this.#state.value = { entries, index: entries.length - 1 };
  }

  /** For a change that is not the user's to undo. */
  amend(doc: Doc): void {
    this.#state.value = { ...this.#state.peek(), entries: this.#with({ doc }) };
  }

  /** Back by 1 or on by 1. Returns where that is, if there is anything. */
  move(by: -1 | 1, left: Landing): Entry | undefined {
    const index = this.#state.peek().index + by;
    const entry = this.#state.peek().entries[index];
    this.#typing = undefined;
    if (entry) this.#state.value = { entries: this.#with({ landing: left }), index };
    return entry;
  }

  /** Puts what came before a reload around the one entry that there is. */
  surround(before: Entry[], after: Entry[]): void {
    const entries = [...before, ...this.#state.peek().entries, ...after];
    this.#state.value = { entries, index: before.length };
  }

  #with(change: Partial<Entry>): Entry[] {
    const { entries, index } = this.#state.peek();
    return entries.map((entry, at) => (at === index ? { ...entry, ...change } : entry));
  }
}
