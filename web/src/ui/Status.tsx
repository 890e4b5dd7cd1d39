// Errors, notices and progress. They float over the graphs, so that nothing moves when they come.
import { useSignal, useSignalEffect } from "@preact/signals";
import type { Place } from "../editor/editor";
import type { Store } from "../state/store";
import { Advice } from "./Advice";
import { Prose } from "./Prose";
import { Reading } from "./Reading";
import { WaitingPasses } from "./WaitingPasses";

/** Quicker work than this shows no progress, which would only flicker. */
const PATIENCE_MS = 300;

export function Status({ store, onVisit }: { store: Store; onVisit(place: Place): void }) {
  const { engine, error, notice } = store;
  const isSlow = useSignal(false);
  useSignalEffect(() => {
    // One task is several requests, so a short rest between them does not end it.
    const isBusy = engine.isBusy.value;
    const timer = setTimeout(
      () => {
        isSlow.value = isBusy;
      },
      isBusy ? PATIENCE_MS : 30,
    );
    return () => clearTimeout(timer);
  });
  const isForeign = error.value?.code === "other-language";
  const place = store.sourceError.value;
  const dismiss = () => {
    notice.value = undefined;
  };
  return (
    <div class="status">
      {isSlow.value && (
        <div class="message">
          <progress
            aria-label="Working"
            key={engine.progress.value === undefined}
            value={engine.progress.value}
          />
          <button type="button" onClick={() => engine.cancel()}>
            Cancel
          </button>
        </div>
      )}
      {isForeign && error.value && <Advice message={error.value.message} />}
      {error.value && !isForeign && !isSlow.value && (
        <div class="message error" role="alert">
          {place && (
            <button type="button" onClick={() => onVisit(place)}>
              Line {place.line}, column {place.column}
            </button>
          )}
          <span>
            <Prose text={error.value.message} />
          </span>
          {["cancelled", "engine-failure"].includes(error.value.code) && (
            <button type="button" onClick={() => store.retry()}>
              Try again
            </button>
          )}
        </div>
      )}
      <WaitingPasses workbench={store} />
      {notice.value && (
        <div class="message error" role="alert">
          <span>
            <Prose text={notice.value} />
          </span>
          <button type="button" onClick={dismiss}>
            Dismiss
          </button>
        </div>
      )}
      <Reading store={store} onVisit={onVisit} />
    </div>
  );
}
