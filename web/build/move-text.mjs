// Data cannot be fetched when it is first read, as code can. So a large text that one function reads
// goes into that function's part, as a custom section that engine/parts.ts copies into memory.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const SECTION_NAME = "data";

/** In five bytes of LEB128, which a size may take however small it is. */
const sizeField = (size) =>
  Buffer.from([0, 7, 14, 21, 28].map((shift) => ((size >> shift) & 127) | (shift < 28 ? 128 : 0)));

/** Blanks `text` in `core`, and returns the section: its address in `whole`'s memory, and the text. */
export async function moveText(text, core, glue, whole) {
  const { initSync } = await import(pathToFileURL(glue));
  const { memory } = initSync({ module: readFileSync(whole) });
  const [address, start] = [Buffer.from(memory.buffer), core].map((it) => it.indexOf(text));
  if (address < 0 || start < 0) throw new Error("the engine does not hold the text to be moved");
  core.fill(0, start, start + text.length);
  const contents = Buffer.concat([
    sizeField(SECTION_NAME.length),
    Buffer.from(SECTION_NAME),
    Buffer.from(Uint32Array.of(address).buffer),
    text,
  ]);
  return Buffer.concat([Buffer.of(0), sizeField(contents.length), contents]);
}
