import { detailsOf } from "../engine/client";
import { EngineError } from "../engine/messages";
import { decode } from "./decode";
import { readLink } from "./link";
import { logOfFiles } from "./replay";
import type { Store } from "./store";

interface Opened {
  name: string;
  source: string;
  isBinary: boolean;
}

/** Whether the debug information in `source` says that it was compiled from a file of this name. */
const isMadeFrom = (source: string, { name }: Opened) =>
  source.match(/!DIFile\(filename: "[^"]*/g)?.some((node) => node.split(/["/\\]/).at(-1) === name);

/** One program or log; or that with the file that it was compiled from; or two versions of a program. */
export async function openFiles(store: Store, files: File[]): Promise<void> {
  if (files.length === 0) return;
  const opened: Opened[] = [];
  // Of two versions, the older is taken to be the earlier.
  for (const file of [...files].sort((a, b) => a.lastModified - b.lastModified)) {
    try {
      const bytes = new Uint8Array(await file.arrayBuffer());
      opened.push({ name: file.name, ...(await decode(store.engine, file.name, bytes)) });
    } catch (error) {
      const cause = error instanceof EngineError ? `: ${error.message}` : ".";
      store.notice.value = `${file.name} could not be read${cause}`;
      return;
    }
  }
  const others = (file: Opened) => opened.filter((other) => other !== file);
  const shown = opened.length === 1 ? [store.work.peek() ?? { source: "" }] : undefined;
  const written = opened.find((file) =>
    (shown ?? others(file)).some(({ source }) => isMadeFrom(source, file)),
  );
  const [first, ...rest] = written ? others(written) : opened;
  if (!first) store.change({ written: written?.source });
  else if (first.name.endsWith(".json")) await openTask(store, first);
  else if (rest.length === 0) store.openSource(first.source, first.isBinary, written?.source);
  else if (rest.length === 1)
    store.openSource(logOfFiles([first, ...rest]), false, written?.source);
  else store.notice.value = "Open one program, or two versions of one.";
}

async function openTask(store: Store, { name, source }: Opened): Promise<void> {
  try {
    const task = JSON.parse(source);
    await store.engine.call({ op: "mark", task });
    store.openTask(task);
  } catch (error) {
    store.notice.value = `${name} is no task: ${detailsOf(error).message}`;
  }
}

/** A program with a slip in it still has a function, a loop or an instruction. */
const LOOKS_LIKE_CODE = /\)\s*\{|\b(for|while)\s*\(.*;|^\s*define\b|\bOp[A-Z]\w+|%[\w.]+ = /m;

/** Opens a share link or a program. Any other text is more likely a slip of the hand. */
export async function openPasted(store: Store, text: string): Promise<void> {
  try {
    const hash = text.trim().match(/^\S*?(#(?:\S*&)?v=\d\S*)$/)?.[1];
    if (hash) return store.openLink(readLink(hash));
    const isProgram =
      LOOKS_LIKE_CODE.test(text) ||
      (await store.engine.call({ op: "functions", source: text }).then(
        ({ functions }) => functions.length > 0,
        (error) => detailsOf(error).code === "other-language",
      ));
    if (isProgram) return store.openSource(text);
    store.notice.value = "What you pasted is neither a program nor a link, so nothing was opened.";
  } catch (error) {
    store.notice.value = error instanceof Error ? error.message : String(error);
  }
}
