import { EngineError } from "../engine/messages";
import { decode } from "./decode";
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
