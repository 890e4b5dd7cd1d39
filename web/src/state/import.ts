// Opening a file: text as it is, and binary SPIR-V as its disassembly.
import { strFromU8 } from "fflate";
import { EngineError } from "../engine/client";
import type { Store } from "./store";

const SPIRV_MAGIC = 0x0723_0203;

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
    if (!isBinarySpirv(file.name, bytes)) return store.openSource(strFromU8(bytes));
    const binary = btoa(strFromU8(bytes, true));
    const { source } = await store.engine.call({ op: "disassemble", binary });
    store.openSource(source, true);
  } catch (error) {
    const cause = error instanceof EngineError ? `: ${error.message}` : ".";
    store.notice.value = `${file.name} could not be read${cause}`;
  }
}
