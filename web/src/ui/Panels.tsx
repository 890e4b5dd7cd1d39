// The drawer that holds a step's details, one tab at a time.
import type { JSX } from "preact";
import type { PlaceInfo } from "../engine/protocol";
import type { Camera } from "../graph/camera";
import { boxOfPlace, markPlace } from "../graph/pointing";
import type { Store } from "../state/store";
import type { PanelName } from "../state/view";
import type { LoopChoice } from "./LoopDialog";
import { Checklist, Diff, Edits, Invariants, Maps, type PanelProps, Trees } from "./panel-contents";

const PANELS: [PanelName, string, (props: PanelProps) => JSX.Element][] = [
  ["diff", "Diff", Diff],
  ["maps", "Maps", Maps],
  ["checklist", "Legality", Checklist],
  ["invariants", "Invariants", Invariants],
  ["trees", "Trees", Trees],
  ["edits", "Edits", Edits],
];

interface Props {
  store: Store;
  camera: Camera;
  onChooseLoop(choice: LoopChoice): void;
}

export function Panels({ store, camera, onChooseLoop }: Props) {
  const frame = store.frame.value;
  const index = PANELS.findIndex(([name]) => name === store.panel.value);
  const [, title, Contents] = PANELS[index] ?? [];
  // The details would give the answer away.
  if (!frame || !Contents || frame.questions) return null;

  const open = (name: PanelName | undefined) => {
    store.panel.value = name;
  };
  const moveByArrow = (event: KeyboardEvent, tabs: HTMLElement) => {
    const distance = { ArrowLeft: PANELS.length - 1, ArrowRight: 1 }[event.key];
    if (distance === undefined) return;
    const next = (index + distance) % PANELS.length;
    open(PANELS[next]?.[0]);
    tabs.querySelectorAll("button")[next]?.focus();
  };
  const showPlace = async (place: PlaceInfo) => {
    if (place.block) await store.openBlock(place.block);
    const box = boxOfPlace(document, place);
    // A block's instructions may be drawn only once it is in sight.
    if (box) camera.reveal(box);
    markPlace(document, place);
  };
  return (
    <section class="drawer" aria-label="Details">
      <div class="bar">
        <div
          role="tablist"
          aria-label="Details"
          onKeyDown={(event) => moveByArrow(event, event.currentTarget)}
        >
          {PANELS.map(([name, label], at) => (
            <button
              type="button"
              role="tab"
              key={name}
              aria-selected={at === index}
              tabIndex={at === index ? 0 : -1}
              onClick={() => open(name)}
            >
              {label}
            </button>
          ))}
        </div>
        <button type="button" aria-label="Close the details" onClick={() => open(undefined)}>
          ✕
        </button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="panel" role="tabpanel" aria-label={title} tabIndex={0}>
        <Contents
          frame={frame}
          pointed={store.pointed}
          onShowPlace={showPlace}
          onChooseLoop={onChooseLoop}
        />
      </div>
    </section>
  );
}
