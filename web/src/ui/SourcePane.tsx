import { effect, type Signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Editor } from "../editor/editor";
import type { Store } from "../state/store";

interface Props {
  store: Store;
  isOpen: boolean;
  /** Each increase moves the cursor to the error. */
  errorVisits: Signal<number>;
}

export function SourcePane({ store, isOpen, errorVisits }: Props) {
  const holder = useRef<HTMLElement>(null);
  const mounted = useRef<Editor | undefined>(undefined);
  useLayoutEffect(() => {
    if (!holder.current) return;
    const editor = new Editor(holder.current, "IR source", (text) => store.edit(text));
    mounted.current = editor;
    const stops = [
      effect(() => editor.setText(store.work.value?.source ?? "")),
      effect(() => editor.showError(store.error.value)),
      effect(() => editor.point(store.pointed.value)),
      effect(() => {
        const error = store.error.peek();
        // The pane may still have to open.
        if (errorVisits.value > 0 && error) requestAnimationFrame(() => editor.goTo(error));
      }),
      () => editor.destroy(),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, [store, errorVisits]);
  // Most shaders call their function `main`, so the name alone does not tell that it is another.
  const { function: name, source } = store.analysis.value ?? {};
  useLayoutEffect(() => {
    if (isOpen && name !== undefined) mounted.current?.reveal(name);
  }, [isOpen, name, source]);
  return <section ref={holder} class="source" aria-label="Source" hidden={!isOpen} />;
}
