import { effect, type Signal, untracked } from "@preact/signals";
import { detailsOf } from "../engine/client";
import type { ErrorDetails } from "../engine/protocol";

/** Runs `fetch` whenever `input` changes, one at a time. Inputs that pile up meanwhile are skipped. */
export function whenChanged<T>(
  input: () => T | undefined,
  fetch: (input: T, isCurrent: () => boolean) => Promise<void>,
  failure: Signal<ErrorDetails | undefined>,
): void {
  let pending: T | undefined;
  let isRunning = false;
  const drain = async () => {
    isRunning = true;
    while (pending !== undefined) {
      const current = pending;
      pending = undefined;
      await fetch(current, () => pending === undefined).catch((error) => {
        if (pending === undefined) failure.value = detailsOf(error);
      });
    }
    isRunning = false;
  };
  effect(() => {
    pending = input();
    if (!isRunning) untracked(drain);
  });
}
