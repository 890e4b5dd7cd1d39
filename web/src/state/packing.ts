// A text as a link holds it: UTF-8, raw DEFLATE, then unpadded base64url.
import { deflateSync, Inflate, strFromU8, strToU8 } from "fflate";
import type { Store } from "./store";

/** In bytes. One of these unpacks to 4 MB at most. */
const PIECE = 4096;
/** In characters. Packing a longer text would hold up its first picture. */
const LONGEST_PACKED_AT_ONCE = 2_000_000;

/** The address is written at every step, and mostly with the same few texts. */
const lastPacked = new Map<string, string>();
const underWay = new Map<string, Promise<unknown>>();

function remember(source: string, deflated: Uint8Array): string {
  const base64 = btoa(strFromU8(deflated, true));
  const packed = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (lastPacked.size > 5) lastPacked.clear();
  lastPacked.set(source, packed);
  return packed;
}

export const packSource = (source: string) =>
  lastPacked.get(source) ?? remember(source, deflateSync(strToU8(source)));

async function packAside(source: string): Promise<void> {
  const stream = new Blob([source]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  remember(source, new Uint8Array(await new Response(stream).arrayBuffer()));
  underWay.delete(source);
}

/** Calls `then` once `packSource` is quick for the text on show. The longest get their picture first. */
export function whenPacked(store: Store, then: () => void): void {
  const source = store.doc.peek()?.work.source ?? "";
  if (source.length <= LONGEST_PACKED_AT_ONCE || lastPacked.has(source)) then();
  else {
    const packed = underWay.get(source) ?? store.settled().then(() => packAside(source));
    underWay.set(source, packed);
    // If that fails, `packSource` still works, though slowly.
    void packed.then(then, then);
  }
}

/** Stops once the text is longer than `limit`. */
export function unpackSource(packed: string, limit: number): string {
  const decoder = new TextDecoder();
  let text = "";
  try {
    const bytes = strToU8(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), true);
    const inflater = new Inflate((piece, isLast) => {
      text += decoder.decode(piece, { stream: !isLast });
    });
    for (let at = 0; at < bytes.length && text.length <= limit; at += PIECE) {
      inflater.push(bytes.subarray(at, at + PIECE), at + PIECE >= bytes.length);
    }
  } catch {
    throw new Error("This link is damaged; it may have been cut short when it was copied.");
  }
  if (text.length > limit)
    throw new Error(`This link holds more than the limit of ${limit / 1e6} million characters.`);
  return text;
}
