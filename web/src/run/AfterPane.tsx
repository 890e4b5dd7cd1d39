// The result's text, for editing by hand.
import { useEditor } from "../editor/useEditor";
import type { Store } from "../state/store";
import type { Runner } from "./runner";

export function AfterPane({ store, runner }: { store: Store; runner: Runner }) {
  const { holder } = useEditor(
    {
      role: "result",
      history: store,
      onEdit(text, isRewrite) {
        const edited = store.edited.peek();
        if (edited) store.change({ edited: { ...edited, text } }, isRewrite ? undefined : "result");
      },
      effects: [
        (editor) => editor.setText(store.edited.value?.text ?? ""),
        (editor) => editor.showError(runner.error.value),
        (editor) => editor.reveal(store.analysis.peek()?.function ?? ""),
      ],
    },
    [store, runner],
  );
  return <section ref={holder} class="source" aria-label="Edited result" />;
}
