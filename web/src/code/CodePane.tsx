// The result as C in the playground, where it can be copied, saved and edited.
import { useSignal } from "@preact/signals";
import { detailsOf } from "../engine/client";
import type { Runner } from "../run/runner";
import { download, fileAsC, fileStem } from "../state/export";
import type { Frame } from "../state/frame";
import type { Store } from "../state/store";
import { theme } from "../state/theme";
import { Code, stepShown } from "./Code";

export function CodePane({ store, runner }: { store: Store; runner: Runner }) {
  const attempt = (action: (frame: Frame) => Promise<unknown>) => async () => {
    await store.settled();
    const frame = store.frame.peek();
    try {
      if (frame) await action(frame);
    } catch (error) {
      store.notice.value = `That did not work: ${detailsOf(error).message}`;
    }
  };
  const shownFile = (frame: Frame) => fileAsC(store, frame.analysis, stepShown(frame));
  const copy = attempt(async (frame) => navigator.clipboard.writeText(await shownFile(frame)));
  const save = attempt(async (frame) =>
    download(`${fileStem(frame.analysis)}.result.c`, await shownFile(frame)),
  );
  const edit = attempt(async ({ analysis }) => {
    // Edits that the user has made already are kept. Run shows them, and can discard them.
    if (!store.doc.peek()?.edited)
      store.editResult(analysis, await fileAsC(store, analysis, "last"));
    runner.setOpen(true);
  });
  const isOpen = useSignal(true);
  const toggle = () => {
    isOpen.value = !isOpen.value;
  };
  if (!isOpen.value)
    return (
      <button type="button" class="show-code" onClick={toggle}>
        Show the result as C
      </button>
    );
  return (
    <>
      <Code workbench={store} pointedLine={store.pointedLine} theme={theme.value}>
        <button type="button" aria-label="Copy the C" title="Copy the whole file" onClick={copy}>
          Copy
        </button>
        <button type="button" aria-label="Save the C" title="Save the whole file" onClick={save}>
          Save
        </button>
        <button type="button" class="quiet" aria-label="Hide the C" title="Hide" onClick={toggle}>
          ✕
        </button>
      </Code>
      <button
        type="button"
        class="show-code"
        hidden={store.isReplaying.value}
        title="Change the final result, and have it checked"
        onClick={edit}
      >
        Edit the result by hand
      </button>
    </>
  );
}
