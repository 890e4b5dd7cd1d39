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

/** The browser's print dialog writes the PDF. */
export async function printSlides(slides: Slide[]): Promise<void> {
  const pages = slides.map(({ name, svg }) => {
    const src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    return Object.assign(new Image(), { src, alt: name });
  });
  const deck = Object.assign(document.createElement("div"), { className: "deck" });
  deck.append(...pages);
  await printAlone(deck);
}

/** While the dialog is open, `sheets` is all that the page prints. */
export async function printAlone(sheets: HTMLElement): Promise<void> {
  const images = [...sheets.querySelectorAll("img")];
  await Promise.all(images.map((image) => image.decode()));
  document.body.append(sheets);
  const clear = () => {
    sheets.remove();
    for (const { src } of images) URL.revokeObjectURL(src);
  };
  addEventListener("afterprint", clear, { once: true });
  print();
}
