// Opening a file: text by its byte-order mark, and binary SPIR-V as its disassembly.
import { strFromU8 } from "fflate";
import { EngineError } from "../engine/client";
import type { Store } from "./store";

const SPIRV_MAGIC = 0x0723_0203;

/** PowerShell's `>` writes UTF-16. */
function markedEncoding([first, second]: Uint8Array): string | undefined {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : undefined;
}

function isBinarySpirv(name: string, bytes: Uint8Array): boolean {
  const words = new DataView(bytes.buffer);
  const hasMagic =
    bytes.length >= 4 && [words.getUint32(0), words.getUint32(0, true)].includes(SPIRV_MAGIC);
  // The engine can say what is wrong with a damaged one. Some people call assembly `.spv` too.
  return hasMagic || (name.endsWith(".spv") && bytes.includes(0));
}

export async function openFile(store: Store, file: File | undefined): Promise<void> {
  if (!file) return;
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const encoding = markedEncoding(bytes);
    if (encoding || !isBinarySpirv(file.name, bytes))
      return store.openSource(new TextDecoder(encoding ?? "utf-8").decode(bytes));
    const binary = btoa(strFromU8(bytes, true));
    const { source } = await store.engine.call({ op: "disassemble", binary });
    store.openSource(source, true);
  } catch (error) {
    const cause = error instanceof EngineError ? `: ${error.message}` : ".";
    store.notice.value = `${file.name} could not be read${cause}`;
  }
}
