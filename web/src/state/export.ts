// Saving the result and the current picture as files.
import type { Format } from "../engine/protocol";
import { afterRequest, type Frame, withTrace } from "./frame";
import type { Store } from "./store";
import { theme } from "./theme";

export type ExportKind = "ll" | "spvasm" | "spv" | "png" | "svg" | "dot";

/** What can be saved. The form that the program came in is first. */
export function exportKinds(store: Store): ExportKind[] {
  const shader: ExportKind[] = store.work.value?.isBinary ? ["spv", "spvasm"] : ["spvasm", "spv"];
  const modules: ExportKind[] = store.analysis.value?.language === "spirv" ? shader : ["ll"];
  return [...modules, "svg", "png", "dot"];
}

/** Browsers cannot make a canvas much larger than this on a side. */
const LONGEST_PNG_SIDE = 8000;

export async function exportFile(store: Store, frame: Frame, kind: ExportKind): Promise<void> {
  const { analysis, position } = frame;
  const stem = analysis.function.replace(/[^\w.-]/g, "_").slice(0, 80);
  const source = store.edited.value?.text ?? analysis.trace.output;
  if (kind === "ll" || kind === "spvasm")
    return download(`${stem}.${kind}`, new Blob([source], { type: "text/plain" }));
  if (kind === "spv") {
    const { binary } = await store.engine.call({ op: "assemble", source });
    const bytes = Uint8Array.from(atob(binary), (letter) => letter.charCodeAt(0));
    return download(`${stem}.spv`, new Blob([bytes], { type: "application/octet-stream" }));
  }

  const format = kind === "dot" ? "dot" : "svg";
  const text = await exportPicture(store, frame, format);
  const blob = new Blob([text], { type: format === "svg" ? "image/svg+xml" : "text/vnd.graphviz" });
  download(
    `${stem}-step-${position.step + 1}.${kind}`,
    kind === "png" ? await rasterized(blob) : blob,
  );
}

export async function exportPicture(
  store: Store,
  { analysis, position }: Frame,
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

function download(name: string, blob: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}
