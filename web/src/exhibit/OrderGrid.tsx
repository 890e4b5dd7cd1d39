// An iteration space, whose cells light up in one order of execution.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Order, Theme } from "../engine/protocol";
import { parseShapes } from "../graph/shapes";

interface Props {
  order: Order;
  /** How many cells have run. */
  clock: number;
  theme: Theme;
}

export function OrderGrid({ order, clock, theme }: Props) {
  const svg = useRef<SVGSVGElement>(null);
  useLayoutEffect(() => svg.current?.replaceChildren(...parseShapes([order.svg])), [order.svg]);
  useLayoutEffect(() => {
    const cells = [...(svg.current?.querySelectorAll<SVGGElement>("[data-turn]") ?? [])];
    for (const { classList, dataset } of cells) {
      classList.toggle("waiting", Number(dataset.turn) > clock);
      classList.toggle("now", Number(dataset.turn) === clock && clock < cells.length);
    }
  }, [order.svg, clock]);
  return (
    <div style={{ "--width": `${order.size[0]}px`, "--height": `${order.size[1]}px` }}>
      <h3>{order.title}</h3>
      <svg
        ref={svg}
        class="cfg"
        data-theme={theme}
        viewBox={`0 0 ${order.size.join(" ")}`}
        role="img"
        aria-label={order.description}
      />
    </div>
  );
}
