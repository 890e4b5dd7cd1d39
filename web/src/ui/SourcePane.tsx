import { batch, type ReadonlySignal, useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { Place } from "../editor/editor";
import type { LoopMark } from "../editor/loop-marks";
import { useEditor } from "../editor/useEditor";
import { type Analysis, loopsOf } from "../state/analysis";
import type { Store } from "../state/store";
import type { LoopChoice } from "./LoopDialog";

/** A longer text, such as a log, goes into the editor only once that is opened. */
const LONGEST_UNSEEN = 1_000_000;

interface Props {
  store: Store;
  isOpen: boolean;
  /** Each new value moves the cursor there. */
  visited: ReadonlySignal<Place | undefined>;
  onEdit(): void;
  onChooseLoop(choice: LoopChoice): void;
}

export function SourcePane({ store, isOpen, visited, onEdit, onChooseLoop }: Props) {
  const isShown = useSignal(isOpen);
  isShown.value = isOpen;
  const { holder, mounted } = useEditor(
    {
      role: "source",
      history: store,
      onEdit(text, isRewrite) {
        onEdit();
        store.edit(text, isRewrite);
      },
      onCursor: (line) =>
        batch(() => {
          store.cursorLine.value = store.isC.peek() ? line : undefined;
          // The keyboard takes over from a pointer that is at rest.
          if (line !== undefined) store.hoveredLine.value = undefined;
        }),
      effects: [
        (editor) => {
          const source = store.work.value?.source ?? "";
          editor.setText(isShown.value || source.length < LONGEST_UNSEEN ? source : "");
        },
        (editor) => editor.showError(store.sourceError.value),
        (editor) => editor.point(store.pointed.value),
        (editor) => editor.pointAtLine(store.isC.value ? store.pointedLine.value : undefined),
        (editor) => {
          const analysis = store.analysisOfText.value;
          if (analysis) editor.markLoops(marksOf(store, analysis, onChooseLoop));
        },
        (editor) => {
          const place = visited.value;
          // The pane may still have to open.
          if (place) requestAnimationFrame(() => editor.goTo(place));
        },
      ],
    },
    [store, visited],
  );
  // Most shaders call their function `main`, so the name alone does not tell that it is another.
  const { function: name, source, dump } = store.analysis.value ?? {};
  useLayoutEffect(() => {
    if (isOpen && name !== undefined && dump === undefined) mounted.current?.reveal(name);
  }, [isOpen, name, source, dump]);
  // A log defines the function in every dump.
  const dumpLine = store.analysis.value?.repairs.find(({ code }) => code === "dump")?.line;
  useLayoutEffect(() => {
    if (isOpen && dumpLine !== undefined) mounted.current?.revealLine(dumpLine);
  }, [isOpen, dumpLine]);
  return (
    <section
      ref={holder}
      class={store.isC.value ? "source c" : "source"}
      aria-label="Source"
      data-lines-of-c={store.isC.value}
      hidden={!isOpen}
    />
  );
}

function marksOf(
  store: Store,
  analysis: Analysis,
  onChooseLoop: Props["onChooseLoop"],
): LoopMark[] {
  if (analysis.language !== "c" || analysis.replay) return [];
  return analysis.functions.flatMap((owner) =>
    loopsOf(owner).flatMap(({ name: header, line }) => {
      const onClick = () => {
        if (owner.name !== analysis.function) store.chooseFunction(owner.name, header);
        onChooseLoop({ header, side: "input", function: owner.name });
      };
      return line === undefined ? [] : [{ line, onClick }];
    }),
  );
}
