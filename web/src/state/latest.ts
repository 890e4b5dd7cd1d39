import { effect, untracked } from "@preact/signals";

/**
 * Runs `fetch` whenever `input` changes, one at a time. Inputs that pile up meanwhile are skipped.
 * Returns a function that stops it. */
export function whenChanged<T>(
  input: () => T | undefined,
  fetch: (input: T, isCurrent: () => boolean) => Promise<void>,
  fail: (input: T, error: unknown) => void,
): () => void {
  let pending: T | undefined;
  let isRunning = false;
  const drain = async () => {
    isRunning = true;
    while (pending !== undefined) {
      const current = pending;
      pending = undefined;
      await fetch(current, () => pending === undefined).catch((error) => {
        if (pending === undefined) fail(current, error);
      });
    }
    isRunning = false;
  };
  return effect(() => {
    pending = input();
    if (!isRunning) untracked(drain);
  });
}
