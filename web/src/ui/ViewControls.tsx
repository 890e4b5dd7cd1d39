// How much of a graph is shown, and how large.
import type { Detail } from "../engine/protocol";
import type { Camera } from "../graph/camera";
import type { Store } from "../state/store";

const DETAILS: [Detail, string][] = [
  ["auto", "Auto"],
  ["statements", "Statements"],
  ["full", "Full IR"],
  ["compact", "Compact"],
  ["names", "Names"],
];

export function ViewControls({ store, camera }: { store: Store; camera: Camera }) {
  const { detail } = store.view.value;
  return (
    <>
      <select
        aria-label="Detail"
        value={detail}
        onChange={({ currentTarget }) =>
          store.setView({ detail: DETAILS[currentTarget.selectedIndex]?.[0] ?? "auto" })
        }
      >
        {DETAILS.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <button type="button" class="zoom" aria-label="Zoom out" onClick={camera.zoomOut}>
        −
      </button>
      <button type="button" class="zoom" aria-label="Zoom in" onClick={camera.zoomIn}>
        +
      </button>
      <button type="button" title="Show the whole function" onClick={() => camera.showAll()}>
        All
      </button>
      <button type="button" title="Follow the steps again" onClick={() => camera.refocus()}>
        Follow
      </button>
    </>
  );
}
