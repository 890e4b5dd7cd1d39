// Input that belongs to the whole page: keys, pointing, pasting and dropping.
import { historyMove } from "../editor/history-keys";
import type { Camera } from "../graph/camera";
import { lineAt } from "../graph/lines";
import { isSame, pointedAt } from "../graph/pointing";
import type { Runner } from "../run/runner";
import { openFiles, openPasted } from "../state/import";
import { withPartsToggled } from "../state/position";
import type { Store } from "../state/store";
import { togglePresenting } from "./presenting";

const PAN_DISTANCE = 90;

export const KEYS: [keys: string, meaning: string][] = [
  ["← →", "Previous and next step"],
  ["Home End", "First and last step"],
  ["Space", "Play or pause"],
  ["O", "Open a step edge by edge or phi by phi, or close it"],
  ["↑ ↓, Shift + ← →", "Pan"],
  ["+ −", "Zoom"],
  ["Ctrl + Z, Ctrl + Shift + Z", "Undo and redo"],
  ["F, A", "Follow the steps; show all"],
  ["P", "Present: one graph on the whole screen. Esc leaves."],
];

const isWithin = ({ target }: Event, selector: string) =>
  target instanceof Element && target.closest(selector) !== null;

function actionFor(
  event: KeyboardEvent,
  store: Store,
  runner: Runner,
  camera: Camera,
): (() => unknown) | undefined {
  const way = historyMove(event);
  if (way && !isWithin(event, "[type=number], [type=text], [type=search], dialog, .cm-editor"))
    return store[way];
  if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
  if (
    isWithin(event, "[type=number], [type=text], [type=search], select, dialog, .cm-editor, .quiz")
  )
    return undefined;
  if (/^Arrow/.test(event.key) && isWithin(event, "[type=range], [role=tablist], .splitter"))
    return undefined;
  if (event.key === " " && isWithin(event, "button, a, summary")) return undefined;
  if (/^Arrow(Up|Down)$/.test(event.key) && isWithin(event, ".panel, .explanation"))
    return undefined;
  const isRunning = runner.isOpen.value;
  const { previous, next, togglePlay } = isRunning ? runner : store;
  const viewing: Record<string, () => unknown> = {
    ArrowLeft: () => camera.panBy(-PAN_DISTANCE, 0),
    ArrowRight: () => camera.panBy(PAN_DISTANCE, 0),
    ArrowUp: () => camera.panBy(0, -PAN_DISTANCE),
    ArrowDown: () => camera.panBy(0, PAN_DISTANCE),
    "+": camera.zoomIn,
    "=": camera.zoomIn,
    "-": camera.zoomOut,
    f: () => camera.refocus(),
    a: () => camera.showAll(),
    p: () => togglePresenting(store.seating),
    ...(store.seating.isPresenting.value && { Escape: () => togglePresenting(store.seating) }),
  };
  const stepping: Record<string, () => unknown> = {
    ...(!event.shiftKey && { ArrowLeft: previous, ArrowRight: next }),
    // A presenter's clicker sends these.
    PageUp: previous,
    PageDown: next,
    Home: () => (isRunning ? runner.go(0) : store.go({ step: 0 })),
    End: () =>
      isRunning ? runner.go(runner.length.value) : store.go({ step: store.steps.value.length - 1 }),
    " ": togglePlay,
    o: () => store.go(withPartsToggled(store.position.value)),
  };
  return (store.cloning.value ? undefined : stepping[event.key]) ?? viewing[event.key];
}

/** Returns a function that stops listening. */
export function listenToPage(store: Store, runner: Runner, camera: Camera): () => void {
  const listening = new AbortController();
  const on = <K extends keyof DocumentEventMap>(
    type: K,
    listener: (event: DocumentEventMap[K]) => void,
  ) => document.addEventListener(type, listener, { signal: listening.signal, capture: true });
  const point = (event: Event) => {
    const pointed = pointedAt(event.target, document);
    if (!isSame(pointed, store.pointed.value)) store.pointed.value = pointed;
  };

  on("pointerover", point);
  on("pointerover", ({ target }) => {
    store.hoveredLine.value = lineAt(target);
  });
  on("focusin", point);
  on("fullscreenchange", () => {
    if (!document.fullscreenElement) store.seating.isPresenting.value = false;
  });
  on("keydown", (event) => {
    const action = actionFor(event, store, runner, camera);
    if (!action) return;
    event.preventDefault();
    action();
  });
  on("paste", (event) => {
    const text = event.clipboardData?.getData("text");
    if (text && !isWithin(event, "[type=number], [type=text], [type=search], .cm-editor"))
      openPasted(store, text);
  });
  on("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  on("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    openFiles(store, files);
  });
  return () => listening.abort();
}
