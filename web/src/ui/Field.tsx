// The field for a form's count or value.
import { useSignal } from "@preact/signals";
import { useId } from "preact/hooks";
import { usedValues } from "../graph/shapes";
import type { Store } from "../state/store";

interface Props {
  store: Store;
  kind: "count" | "value";
  /** Left out, a label around it names it. */
  label?: string;
  entry: string;
  /** `isFinal` is false while the user is still typing. */
  onEntry(entry: string, isFinal: boolean): void;
}

export function Field({ store, kind, label, entry, onEntry }: Props) {
  const list = useId();
  const suggestions = useSignal<string[]>([]);
  const suggest = () => {
    const picture = store.frame.peek()?.before;
    suggestions.value = picture ? usedValues(picture) : [];
  };
  const shared = {
    "aria-label": label,
    defaultValue: entry,
    onInput: ({ currentTarget: input }: { currentTarget: HTMLInputElement }) =>
      input.validity.valid && onEntry(input.value, false),
    onChange: ({ currentTarget: input }: { currentTarget: HTMLInputElement }) =>
      input.reportValidity() && onEntry(input.value, true),
  };
  // What is being typed must not be overwritten when the page redraws.
  const follow = (input: HTMLInputElement | null) => {
    if (input && input !== document.activeElement) input.value = entry;
  };
  if (kind === "count")
    return <input {...shared} ref={follow} type="number" required min={1} max={1_000_000} />;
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
