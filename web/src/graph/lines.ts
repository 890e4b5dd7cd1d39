// Pointing at a line of C lights its instructions and all their copies, and the reverse.

/** Marks a graph or an editor whose `data-line`s are lines of the C source as it is now. */
const OF_C = '[data-lines-of-c="true"]';

/** These follow the cards that src/view/block.rs draws. */
const [INSET, ASCENT, LINE_HEIGHT] = [1, 12, 15];

export function lineAt(target: EventTarget | null): number | undefined {
  const line = target instanceof Element && target.closest(`${OF_C} [data-line]`);
  return line ? Number(line.getAttribute("data-line")) : undefined;
}

/** SVG text has no background, so a band is put behind each instruction. */
export function lightLine(graph: SVGSVGElement, line: number | undefined): void {
  for (const band of graph.querySelectorAll(".pointed-line")) band.remove();
  if (line === undefined) return;
  for (const text of graph.querySelectorAll(`${OF_C} .block > [data-line="${line}"]`)) {
    const blockWidth = Number(text.parentElement?.querySelector(".box")?.getAttribute("width"));
    const band = document.createElementNS("http://www.w3.org/2000/svg", "rect");
    const attributes = {
      class: "pointed-line",
      x: INSET,
      y: Number(text.getAttribute("y")) - ASCENT,
      width: blockWidth - 2 * INSET,
      height: LINE_HEIGHT,
    };
    for (const [name, value] of Object.entries(attributes)) band.setAttribute(name, String(value));
    text.before(band);
  }
}
