// Errors and notices. They float over the graphs, so that nothing moves when they come.
import type { Place } from "../editor/editor";
import type { Store } from "../state/store";
import { Advice } from "./Advice";
import { useIsSlow } from "./Progress";
import { Prose } from "./Prose";
import { WaitingPasses } from "./WaitingPasses";

export function Status({ store, onVisit }: { store: Store; onVisit(place: Place): void }) {
  const { engine, error, notice } = store;
  const isSlow = useIsSlow(engine);
  const isForeign = error.value?.code === "other-language";
  const place = store.sourceError.value;
  const dismiss = () => {
    notice.value = undefined;
  };
  return (
    <div class="status">
      {isForeign && error.value && <Advice message={error.value.message} />}
      {error.value && !isForeign && !isSlow && (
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
    </div>
  );
}
