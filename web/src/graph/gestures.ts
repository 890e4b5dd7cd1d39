// Dragging, pinching and the wheel.
import { select } from "d3-selection";
import { type D3ZoomEvent, ZoomTransform, zoom } from "d3-zoom";
import { FARTHEST, NEAREST, type Transform } from "./transform";

/** Returns a function that takes the transform from which the next gesture is to start. */
export function watchGestures(
  view: SVGSVGElement,
  isGuest: boolean,
  onMove: (transform: Transform) => void,
): (transform: Transform) => void {
  const behaviour = zoom<SVGSVGElement, unknown>()
    .scaleExtent([FARTHEST, NEAREST])
    .on("zoom", ({ sourceEvent, transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
      if (sourceEvent) onMove(transform);
    });
  // On a phone the page scrolls, and one finger is for that.
  if (isGuest || matchMedia("(max-width: 760px)").matches)
    behaviour.filter(isDeliberate).wheelDelta(gentleWheelDelta);
  select(view).call(behaviour).on("dblclick.zoom", null);
  return ({ k, x, y }) => select(view).property("__zoom", new ZoomTransform(k, x, y));
}

function isDeliberate(event: MouseEvent | TouchEvent): boolean {
  if (event instanceof WheelEvent) return event.ctrlKey || event.metaKey;
  return "touches" in event ? event.touches.length > 1 : event.button === 0;
}

/** A pinch sends many small deltas with Ctrl set, and a mouse's wheel a few large ones. */
const gentleWheelDelta = ({ deltaY, deltaMode }: WheelEvent) =>
  Math.max(-0.3, Math.min(0.3, -deltaY * (deltaMode ? 0.1 : 0.02)));
