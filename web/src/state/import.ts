import { detailsOf } from "../engine/client";
import { EngineError } from "../engine/messages";
import { decode } from "./decode";
import { readLink } from "./link";
import type { Store } from "./store";

export async function openFile(store: Store, file: File | undefined): Promise<void> {
  if (!file) return;
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const { source, isBinary } = await decode(store.engine, file.name, bytes);
    store.openSource(source, isBinary);
  } catch (error) {
    const cause = error instanceof EngineError ? `: ${error.message}` : ".";
    store.notice.value = `${file.name} could not be read${cause}`;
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
