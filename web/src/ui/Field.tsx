// The field for a form's count or value.
import { useSignal } from "@preact/signals";
import { useId, useRef } from "preact/hooks";
import { usedValues } from "../graph/shapes";
import { loweringLength } from "../state/chapters";
import { withTrace } from "../state/frame";
import type { Store } from "../state/store";

const MOST = 1_000_000;

interface Props {
  store: Store;
  kind: "number" | "value";
  /** Left out, a label around it names it. */
  label?: string;
  entry: string;
  /** `isFinal` is false while the user is still typing. */
  onEntry(entry: string, isFinal: boolean): void;
}

export function Field({ store, kind, label, entry, onEntry }: Props) {
  const list = useId();
  const shown = useRef(entry);
  const suggestions = useSignal<string[]>([]);
  const suggest = async () => {
    const analysis = store.frame.peek()?.analysis;
    if (!analysis) return;
    // The picture on show may leave lines out.
    const { trace, steps } = analysis.trace;
    const step = steps.length > 0 ? Math.min(loweringLength(steps), steps.length - 1) : undefined;
    const ask = () =>
      store.engine.call({ op: "picture", trace, step, input: true, detail: "full" });
    suggestions.value = await withTrace(store.engine, analysis, ask).then(usedValues, () => []);
  };
  const shared = {
    "aria-label": label,
    defaultValue: entry,
    onInput: ({ currentTarget: input }: { currentTarget: HTMLInputElement }) =>
      input.validity.valid && onEntry(input.value, false),
    onChange: ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
      if (input.validity.valid) return onEntry(input.value, true);
      // The field must not say one thing while the graphs show another.
      store.notice.value = `A count is a whole number from 1 to ${MOST.toLocaleString("en")}, so it stays at ${entry}.`;
      input.value = entry;
    },
  };
  // What is being typed must not be overwritten when the page redraws.
  const follow = (input: HTMLInputElement | null) => {
    if (input && (input !== document.activeElement || entry !== shown.current)) input.value = entry;
    if (input) shown.current = entry;
  };
  if (kind === "number")
    return <input {...shared} ref={follow} type="number" required min={1} max={MOST} />;
  return (
    <>
      <input
        {...shared}
        ref={follow}
        type="text"
        class="value"
        list={list}
        placeholder="%value"
        autocapitalize="off"
        spellcheck={false}
        onFocus={suggest}
      />
      <datalist id={list}>
        {suggestions.value.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
