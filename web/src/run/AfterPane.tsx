// The result's text, for editing by hand.
import { effect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Editor } from "../editor/editor";
import type { Store } from "../state/store";
import type { Runner } from "./runner";

export function AfterPane({ store, runner }: { store: Store; runner: Runner }) {
  const holder = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (!holder.current) return;
    const editor = new Editor(holder.current, "result", {
      onEdit: (after) => runner.change({ after }),
    });
    const stops = [
      effect(() => editor.setText(store.run.value.after ?? "")),
      effect(() => editor.showError(runner.error.value)),
    ];
    editor.reveal(store.analysis.peek()?.function ?? "");
    return () => {
      for (const stop of stops) stop();
      editor.destroy();
    };
  }, [store, runner]);
  return <section ref={holder} class="source" aria-label="Edited result" />;
}
