// Saving the result and the current picture as files.
import { Text } from "@codemirror/state";
import { dialectOf } from "../editor/dialects";
import type { Dialect, Format } from "../engine/protocol";
import { printWorksheet } from "../exercise/worksheet";
import type { Analysis } from "./analysis";
import { afterRequest, type Frame, withTrace } from "./frame";
import { printSlides, type Slide, zipped } from "./slides";
import type { Store } from "./store";
import { theme } from "./theme";

/** Of one step: what the engine draws, and the kind of file that it is saved as. */
const PICTURES = {
  slide: ["slide", "svg"],
  "slide-png": ["slide", "png"],
  svg: ["svg", "svg"],
  png: ["svg", "png"],
  dot: ["dot", "dot"],
  exhibit: ["exhibit", "svg"],
} as const satisfies Record<string, [Format, string]>;

export type ExportKind =
  "c" | "ll" | "spvasm" | "spv" | keyof typeof PICTURES | "slides" | "pdf" | "worksheet";

/** What can be saved. The form that the program came in is first. */
export function exportKinds(store: Store): ExportKind[] {
  const shader: ExportKind[] = store.work.value?.isBinary ? ["spv", "spvasm"] : ["spvasm", "spv"];
  const modules: Record<Dialect, ExportKind[]> = {
    spirv: shader,
    c: ["c", "ll"],
    llvm: ["ll", "c"],
  };
  const exhibit: ExportKind[] = store.frame.value?.step?.exhibit ? ["exhibit"] : [];
  const drawn: ExportKind[] = [
    "svg",
    "png",
    "dot",
    "slide",
    "slide-png",
    "slides",
    "pdf",
    "worksheet",
  ];
  return [...modules[store.analysis.value?.language ?? "llvm"], ...drawn, ...exhibit];
}

/** Browsers cannot make a canvas much larger than this on a side. */
const LONGEST_PNG_SIDE = 8000;

export const fileStem = (analysis: Analysis) =>
  analysis.function.replace(/[^\w.-]/g, "_").slice(0, 80);

/** The whole file after a step. Without one, as it came. */
export async function fileAsC(
  store: Store,
  analysis: Analysis,
  step: number | "last" | undefined,
): Promise<string> {
  const { trace, steps } = analysis.trace;
  const last = steps.length > 0 ? steps.length - 1 : undefined;
  const ask = () =>
    store.engine.call({ op: "export", format: "c", trace, step: step === "last" ? last : step });
  return (await withTrace(store.engine, analysis, ask)).text;
}

/** The result as the passes made it, or as the user has edited it since. */
async function resultIn(language: "c" | "llvm", store: Store, analysis: Analysis): Promise<string> {
  const source = store.edited.value?.text;
  if (source === undefined)
    return language === "c" ? fileAsC(store, analysis, "last") : analysis.trace.output;
  if (dialectOf(Text.of(source.split("\n"))) === language) return source;
  return (await store.engine.call({ op: "opt", source, emit: language })).output;
}

export async function exportFile(store: Store, frame: Frame, kind: ExportKind): Promise<void> {
  const { analysis, position } = frame;
  const stem = fileStem(analysis);
  if (kind === "c") return download(`${stem}.result.c`, await resultIn("c", store, analysis));
  if (kind === "ll") return download(`${stem}.ll`, await resultIn("llvm", store, analysis));
  const source = store.edited.value?.text ?? analysis.trace.output;
  if (kind === "spvasm") return download(`${stem}.spvasm`, source);
  if (kind === "spv") {
    const { binary } = await store.engine.call({ op: "assemble", source });
    const bytes = Uint8Array.from(atob(binary), (letter) => letter.charCodeAt(0));
    return download(`${stem}.spv`, new Blob([bytes], { type: "application/octet-stream" }));
  }

  if (kind === "slides")
    return download(`${stem}-slides.zip`, zipped(await slidesOf(store, frame)));
  if (kind === "worksheet") return printWorksheet(store, frame);
  if (kind === "pdf") return printSlides(await slidesOf(store, frame));

  const [format, extension] = PICTURES[kind];
  const text = await exportPicture(store, frame, format);
  const blob = new Blob([text], { type: format === "dot" ? "text/vnd.graphviz" : "image/svg+xml" });
  const what = format === "slide" || format === "exhibit" ? format : "step";
  download(
    `${stem}-${what}-${position.step + 1}.${extension}`,
    extension === "png" ? await rasterized(blob) : blob,
  );
}

/** One for each step, or for the input if there is none. */
async function slidesOf(store: Store, { analysis }: Frame): Promise<Slide[]> {
  const { steps } = analysis.trace;
  const slides: Slide[] = [];
  for (const [step, name] of (steps.length > 0
    ? steps.map(({ phase }) => phase)
    : ["input"]
  ).entries())
    slides.push({
      name,
      svg: await exportPicture(store, { analysis, position: { step } }, "slide"),
    });
  return slides;
}

export async function exportPicture(
  store: Store,
  { analysis, position }: Pick<Frame, "analysis" | "position">,
  format: Format,
): Promise<string> {
  const request = {
    ...afterRequest(analysis, position, store.view.value),
    theme: theme.value,
    exercise: store.exercise.isOn.value,
  };
  const ask = () => store.engine.call({ op: "export", format, ...request });
  return (await withTrace(store.engine, analysis, ask)).text;
}

async function rasterized(svg: Blob): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const scale = Math.min(2, LONGEST_PNG_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(
    Math.ceil(image.width * scale),
    Math.ceil(image.height * scale),
  );
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export function download(name: string, content: Blob | string): void {
  const blob = typeof content === "string" ? new Blob([content], { type: "text/plain" }) : content;
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}
