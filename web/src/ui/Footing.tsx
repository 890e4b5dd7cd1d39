// The strip under the graphs. What comes and goes here neither covers them nor moves them.
import type { Place } from "../editor/editor";
import type { Runner } from "../run/runner";
import { Key } from "../stage/Key";
import type { Store } from "../state/store";
import { theme } from "../state/theme";
import { Progress } from "./Progress";
import { togglePresenting } from "./presenting";
import { Reading } from "./Reading";
import { RuleBar } from "./RuleBar";

interface Props {
  store: Store;
  runner: Runner;
  onVisit(place: Place): void;
}

export function Footing({ store, runner, onVisit }: Props) {
  return (
    <div class="footing">
      <Reading store={store} onVisit={onVisit} />
      {/* It would give the verdict away. */}
      {!store.exercise.isOn.value && <RuleBar store={store} runner={runner} />}
      <Progress engine={store.engine} />
      {!runner.isOpen.value && <Key picture={store.frame.value?.after} theme={theme.value} />}
      {store.seating.isPresenting.value && (
        <button type="button" onClick={() => togglePresenting(store.seating)}>
          Stop presenting
        </button>
      )}
    </div>
  );
}
