// An instruction that a step moved flies from the line that it left to the line where it arrived.
import type { Point, Tween } from "./motion";

/** More lines than this in the air would be a blur. */
const MOST_FLIGHTS = 40;

function placeOf(line: Element): Point {
  const block = line.closest<SVGGElement>(".block")?.transform.baseVal.getItem(0).matrix;
  return [block?.e ?? 0, (block?.f ?? 0) + Number(line.getAttribute("y"))];
}

/** Call it while the blocks stand where they will end up. */
export function flights(root: SVGGElement): Tween[] {
  const arrivals = [...root.querySelectorAll("text.arrived")];
  if (arrivals.length > MOST_FLIGHTS) return [];
  return arrivals.flatMap((line) => {
    const left = root.querySelector(`text.left[data-inst="${line.getAttribute("data-inst")}"]`);
    if (!left) return [];
    const [[x0, y0], [x1, y1]] = [placeOf(left), placeOf(line)];
    // A stand-in flies above all blocks. The line itself would pass under those painted later.
    const flier = line.cloneNode(true) as SVGTextElement;
    flier.setAttribute("class", "flier");
    flier.setAttribute("y", "0");
    return (share: number) => {
      flier.setAttribute(
        "transform",
        `translate(${x0 + (x1 - x0) * share} ${y0 + (y1 - y0) * share})`,
      );
      line.classList.toggle("in-flight", share < 1);
      if (share === 1) flier.remove();
      else if (!flier.isConnected) root.append(flier);
    };
  });
}
