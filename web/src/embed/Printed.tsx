// What goes on paper in place of the stepper: the whole picture of the step, and all that is said about it.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { parseShapes } from "../graph/shapes";
import type { Frame } from "../state/frame";
import { Explanation } from "../ui/Explanation";
import { Prose } from "../ui/Prose";

function useIsPrinting(): boolean {
  const [isPrinting, setPrinting] = useState(matchMedia("print").matches);
  useLayoutEffect(() => {
    const [paper, listening] = [matchMedia("print"), new AbortController()];
    const { signal } = listening;
    addEventListener("beforeprint", () => setPrinting(true), { signal });
    addEventListener("afterprint", () => setPrinting(false), { signal });
    paper.addEventListener("change", () => setPrinting(paper.matches), { signal });
    return () => listening.abort();
  }, []);
  return isPrinting;
}

/** It exists only while printing, so that on screen each block is one element. `children` is the exhibit. */
export function Printed({ frame, children }: { frame: Frame; children: ComponentChildren }) {
  const { after, step, questions } = frame;
  const [isPrinting, svg] = [useIsPrinting(), useRef<SVGSVGElement>(null)];
  useLayoutEffect(() => {
    svg.current?.replaceChildren(...parseShapes(after.shapes.map((shape) => shape.svg)));
  }, [after, isPrinting]);
  if (!isPrinting) return null;
  return (
    <figure class="printed">
      <svg
        ref={svg}
        class="cfg"
        role="img"
        aria-label="The control-flow graph"
        viewBox={after.bounds.join(" ")}
        width={after.bounds[2]}
      />
      <figcaption>
        {step && !questions && <Explanation frame={frame} step={step} />}
        {questions?.map(({ prompt, choices }) => (
          <div key={prompt}>
            <b>Predict.</b> <Prose text={prompt} />
            <ul>
              {choices.map(({ text }) => (
                <li key={text}>
                  <Prose text={text} />
                </li>
              ))}
            </ul>
          </div>
        ))}
        {children}
      </figcaption>
    </figure>
  );
}
