// The result's text, for editing by hand.
import { useEditor } from "../editor/useEditor";
import type { Store } from "../state/store";
import type { Runner } from "./runner";

export function AfterPane({ store, runner }: { store: Store; runner: Runner }) {
  const { holder } = useEditor(
    {
      role: "result",
      onEdit: (after) => runner.change({ after }),
      effects: [
        (editor) => editor.setText(store.run.value.after ?? ""),
        (editor) => editor.showError(runner.error.value),
        (editor) => editor.reveal(store.analysis.peek()?.function ?? ""),
      ],
    },
    [store, runner],
  );
  return <section ref={holder} class="source" aria-label="Edited result" />;
}
