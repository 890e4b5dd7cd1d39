import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Runner } from "../run/runner";
import { openFiles } from "../state/import";
import type { Store } from "../state/store";
import { switchTheme, theme } from "../state/theme";
import { TaskDialog } from "../task/TaskDialog";
import { GalleryDialog } from "./Gallery";
import { HelpDialog } from "./HelpDialog";
import { OpenDialog } from "./OpenDialog";
import { ShareDialog } from "./ShareDialog";

const DIALOGS = {
  gallery: GalleryDialog,
  open: OpenDialog,
  share: ShareDialog,
  task: TaskDialog,
  help: HelpDialog,
};

export function Header({
  store,
  runner,
  isEditing,
  onToggleEditor,
}: {
  store: Store;
  runner: Runner;
  isEditing: boolean;
  onToggleEditor(): void;
}) {
  const dialog = useSignal<keyof typeof DIALOGS | undefined>(undefined);
  const picker = useRef<HTMLInputElement>(null);
  const show = (name?: keyof typeof DIALOGS) => () => {
    dialog.value = name;
  };
  const openPicked = async (input: HTMLInputElement) => {
    dialog.value = undefined;
    await openFiles(store, [...(input.files ?? [])]);
    input.value = "";
  };
  const Shown = dialog.value && DIALOGS[dialog.value];
  return (
    <div class="bar menu">
      <h1>Loopscope</h1>
      <a href="pkg/lessons/index.html">Lessons</a>
      <button type="button" onClick={show("gallery")}>
        Examples
      </button>
      <button type="button" aria-pressed={isEditing} class="edit" onClick={onToggleEditor}>
        {store.isC.value ? "Edit C" : "Edit IR"}
      </button>
      <button
        type="button"
        aria-pressed={runner.isOpen.value}
        disabled={store.isReplaying.value}
        onClick={() => runner.setOpen(!runner.isOpen.value)}
      >
        Run
      </button>
      <button
        type="button"
        aria-pressed={store.exercise.isOn.value}
        disabled={store.isReplaying.value}
        title="Predict each step before you see it"
        onClick={() => store.toggleExercise()}
      >
        Exercise
      </button>
      <button type="button" onClick={show("open")}>
        Open
      </button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={(event) => openPicked(event.currentTarget)}
      />
      <button type="button" onClick={show("share")}>
        Share
      </button>
      <button
        type="button"
        aria-label={`Use the ${theme.value === "dark" ? "light" : "dark"} theme`}
        onClick={switchTheme}
      >
        ◐
      </button>
      <button type="button" aria-label="Help" onClick={show("help")}>
        ?
      </button>
      {Shown && (
        <Shown
          store={store}
          onPickFile={() => picker.current?.click()}
          onSetTask={show("task")}
          onClose={show()}
        />
      )}
    </div>
  );
}
