import { useSignal, useSignalEffect } from "@preact/signals";
import type { Engine } from "../engine/client";

/** Quicker work than this shows no progress, which would only flicker. */
const PATIENCE_MS = 300;
/** One task is several requests, so a short rest between them does not end it. */
const REST_MS = 30;

export function useIsSlow(engine: Engine): boolean {
  const isSlow = useSignal(false);
  useSignalEffect(() => {
    const isBusy = engine.isBusy.value;
    const settle = () => {
      isSlow.value = isBusy;
    };
    const timer = setTimeout(settle, isBusy ? PATIENCE_MS : REST_MS);
    return () => clearTimeout(timer);
  });
  return isSlow.value;
}

export function Progress({ engine }: { engine: Engine }) {
  if (!useIsSlow(engine)) return null;
  return (
    <div class="progress">
      <progress
        aria-label="Working"
        key={engine.progress.value === undefined}
        value={engine.progress.value}
      />
      <button type="button" onClick={() => engine.cancel()}>
        Cancel
      </button>
    </div>
  );
}
