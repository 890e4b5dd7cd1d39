// A file's bytes as source: text by its byte-order mark, and binary SPIR-V as its disassembly.
import type { Engine } from "../engine/client";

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

export async function decode(
  engine: Engine,
  name: string,
  bytes: Uint8Array,
): Promise<{ source: string; isBinary: boolean }> {
  const encoding = markedEncoding(bytes);
  if (encoding || !isBinarySpirv(name, bytes))
    return { source: new TextDecoder(encoding ?? "utf-8").decode(bytes), isBinary: false };
  const binary = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const { source } = await engine.call({ op: "disassemble", binary });
  return { source, isBinary: true };
}
