// The task in the playground, with the ways to hand it in and to leave it.
import { download, fileStem } from "../state/export";
import type { Store } from "../state/store";
import { answerOf, TaskBar } from "./TaskBar";

const EXTENSIONS = { c: "c", llvm: "ll", spirv: "spvasm" };

export function Homework({ store }: { store: Store }) {
  const task = store.doc.value?.task;
  if (!task) return null;
  const analysis = store.isStale.value ? undefined : store.analysis.value;
  const edited = store.edited.value?.text;
  // `loopscope mark` reads the passes from the first line.
  const save = async () => {
    await store.settled();
    const shown = store.frame.peek()?.analysis;
    if (!shown) return;
    const { answer, pipeline } = answerOf(shown, store.edited.peek()?.text);
    const comment = shown.language === "c" ? "//" : ";";
    const text = pipeline ? `${comment} pipeline: ${pipeline}\n${answer}` : answer;
    download(`${fileStem(shown)}.answer.${EXTENSIONS[shown.language]}`, text);
  };
  return (
    <TaskBar
      engine={store.marker}
      onUnwanted={() => store.marker.rest()}
      {...{ task, analysis, edited }}
    >
      <button type="button" disabled={!analysis} onClick={save}>
        Save my answer
      </button>
      <button
        type="button"
        class="quiet"
        aria-label="Leave the task"
        title="Leave the task"
        onClick={() => store.change({ task: undefined })}
      >
        ✕
      </button>
    </TaskBar>
  );
}
