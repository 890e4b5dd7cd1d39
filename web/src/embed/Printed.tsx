// What goes on paper in place of the stepper: the whole picture of the step, and its explanation.
import { useLayoutEffect, useRef } from "preact/hooks";
import { parseShapes } from "../graph/shapes";
import type { Frame } from "../state/frame";

export function Printed({ frame: { after, step, questions } }: { frame: Frame }) {
  const figure = useRef<HTMLElement>(null);
  // It exists only while printing, so that on screen each block is one element.
  useLayoutEffect(() => {
    const paper = matchMedia("print");
    const fill = (isPrinting: boolean) => {
      const shapes = isPrinting ? parseShapes(after.shapes.map(({ svg }) => svg)) : [];
      figure.current?.querySelector("svg")?.replaceChildren(...shapes);
      const caption = figure.current?.querySelector("figcaption");
      const text = questions?.[0]?.prompt ?? (step && `${step.title}. ${step.explanation}`);
      if (caption) caption.textContent = isPrinting && text ? text.replaceAll("`", "") : "";
    };
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("beforeprint", () => fill(true), { signal });
    addEventListener("afterprint", () => fill(false), { signal });
    paper.addEventListener("change", () => fill(paper.matches), { signal });
    fill(paper.matches);
    return () => listening.abort();
  }, [after, step, questions]);
  return (
    <figure ref={figure} class="printed">
      <svg
        class="cfg"
        role="img"
        aria-label="The control-flow graph"
        viewBox={after.bounds.join(" ")}
        width={after.bounds[2]}
      />
      <figcaption />
    </figure>
  );
}
