// A whole trace as slides: in an archive, or on the pages of a PDF.
import { strToU8, zipSync } from "fflate";

export interface Slide {
  name: string;
  svg: string;
}

export function zipped(slides: Slide[]): Blob {
  const digits = String(slides.length).length;
  const files = slides.map(({ name, svg }, index) => [
    `${String(index + 1).padStart(digits, "0")}-${name}.svg`,
    strToU8(svg),
  ]);
  return new Blob([zipSync(Object.fromEntries(files)).slice()], { type: "application/zip" });
}

/** The browser's print dialog writes the PDF. While it is open, the slides are all that the page prints. */
export async function printSlides(slides: Slide[]): Promise<void> {
  const pages = slides.map(({ name, svg }) => {
    const src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    return Object.assign(new Image(), { src, alt: name });
  });
  await Promise.all(pages.map((page) => page.decode()));
  const deck = Object.assign(document.createElement("div"), { className: "deck" });
  deck.append(...pages);
  document.body.append(deck);
  const clear = () => {
    deck.remove();
    for (const { src } of pages) URL.revokeObjectURL(src);
  };
  addEventListener("afterprint", clear, { once: true });
  print();
}
