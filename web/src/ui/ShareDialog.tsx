// Links, embed code and files.
import { useSignal } from "@preact/signals";
import { detailsOf } from "../engine/client";
import { type ExportKind, exportFile, exportKinds } from "../state/export";
import { shortName } from "../state/forms";
import type { Frame } from "../state/frame";
import {
  embedMarkup,
  exerciseLink,
  fitsInLink,
  iframeMarkup,
  isOnlyLocal,
  link,
} from "../state/sharing";
import type { Store } from "../state/store";
import { Dialog } from "./Dialog";
import { Prose } from "./Prose";

interface Props {
  store: Store;
  onSetTask(): void;
  onClose(): void;
}

const EXPORTS: Record<ExportKind, [title: string, meaning: string]> = {
  c: ["C", "The whole file, after all passes"],
  ll: ["LLVM IR", "The whole module, after all passes"],
  spv: ["SPIR-V binary", "A .spv file, after all passes"],
  spvasm: ["SPIR-V assembly", "A .spvasm file, after all passes"],
  svg: ["SVG", "This step’s whole graph, in one column"],
  png: ["PNG", "The same, as an image"],
  dot: ["DOT", "This step’s graph, for Graphviz"],
  slide: ["Slide as SVG", "Before, after and the sentence, on 16:9"],
  "slide-png": ["Slide as PNG", "The same, as an image"],
  slides: ["All slides", "One SVG for each step, in a .zip"],
  pdf: ["PDF", "One slide for each step. Choose “Save as PDF”."],
  worksheet: ["Worksheet", "The exercise on paper, with a key"],
  exhibit: ["Exhibit", "This step’s table or diagram, as SVG"],
};

const MODULES: ExportKind[] = ["c", "ll", "spv", "spvasm"];
const TOO_LARGE = "This program is too large for a link";
const NO_RESULT = "Not until the error is mended";
const ONLY_LOCAL =
  "This page’s address works on this machine only, and so do links and embed code from it. For others, publish what `loopscope site` writes.";

interface Copy {
  what: string;
  meaning: string;
  write(store: Store, frame: Frame): string | Promise<string>;
}

const COPIES: Copy[] = [
  {
    what: "exercise link",
    meaning: "Students predict each step before they see it",
    write: exerciseLink,
  },
  { what: "embed code", meaning: "A live stepper for your own page", write: embedMarkup },
  {
    what: "iframe code",
    meaning: "The same, for sites that allow no scripts",
    write: iframeMarkup,
  },
];

export function ShareDialog({ store, onSetTask, onClose }: Props) {
  const outcome = useSignal("");
  const report = (work: Promise<unknown>, done: string) =>
    work
      .then(
        () => done,
        (error) => `That did not work: ${detailsOf(error).message}`,
      )
      .then((text) => {
        outcome.value = text;
      });
  // While the engine works, the frame may be that of the last text.
  const frame = store.isBusy.value ? undefined : store.frame.value;
  const [fits, absence] = [fitsInLink(store), store.isStale.value ? NO_RESULT : undefined];
  const isRefused = frame?.analysis.trace.results.some(({ status }) => status === "refused");
  const editedPasses = store.edited.value?.from.passes.map(shortName).join(", ");
  const editedResult = `The result of ${editedPasses}, as you have edited it`;
  const copyAddress = async () => navigator.clipboard.writeText(link(store));
  const copy = async (write: Copy["write"]) =>
    frame && navigator.clipboard.writeText(await write(store, frame));
  return (
    <Dialog title="Share and export" onClose={onClose}>
      <div class="cards">
        <button
          type="button"
          disabled={!fits}
          onClick={() => report(copyAddress(), "Link copied.")}
        >
          <strong>Copy link</strong>{" "}
          <span>{fits ? "The program, the passes and this step" : TOO_LARGE}</span>
        </button>
        {COPIES.map(({ what, meaning, write }) => {
          const isTooLarge = write !== embedMarkup && !fits;
          return (
            <button
              type="button"
              key={what}
              disabled={isTooLarge || !frame}
              onClick={() =>
                report(copy(write), `${what.charAt(0).toUpperCase()}${what.slice(1)} copied.`)
              }
            >
              <strong>Copy {what}</strong>{" "}
              <span>{isTooLarge ? TOO_LARGE : (absence ?? meaning)}</span>
            </button>
          );
        })}
        <button type="button" disabled={!frame || store.isReplaying.value} onClick={onSetTask}>
          <strong>Set a task</strong>{" "}
          <span>A goal for this program, such as half its branches</span>
        </button>
        {exportKinds(store).map((kind) => {
          const [title, usual] = EXPORTS[kind];
          const isEdited = store.edited.value && MODULES.includes(kind);
          const refusal = isRefused && MODULES.includes(kind) ? ", but for those refused" : "";
          const meaning = absence ?? (isEdited ? editedResult : usual + refusal);
          return (
            <button
              type="button"
              key={kind}
              disabled={!frame}
              onClick={() =>
                frame &&
                report(
                  exportFile(store, frame, kind),
                  kind === "pdf" || kind === "worksheet" ? "" : `${title} saved.`,
                )
              }
            >
              <strong>{title}</strong> <span>{meaning}</span>
            </button>
          );
        })}
      </div>
      {isOnlyLocal() && (
        <p>
          <Prose text={ONLY_LOCAL} />
        </p>
      )}
      <p role="status">
        {outcome.value || "Nothing leaves this browser: a link carries the program in itself."}
      </p>
    </Dialog>
  );
}
