// What both of the npm package's entries export.
import init, { call } from "loopscope-wasm";
import { type Replies, readReply, writeRequest } from "../engine/messages.js";
import type { Request } from "../engine/protocol.js";

export interface Engine {
  /** Answers at once, on this thread. A bad request throws an `EngineError`. */
  call<R extends Request>(request: R, onProgress?: (share: number) => void): Replies[R["op"]];
}

let loaded: Promise<Engine> | undefined;

export function loadOnce(read: () => Promise<BufferSource>): Promise<Engine> {
  const load = async (): Promise<Engine> => {
    await init({ module_or_path: await read() });
    return { call: (request, onProgress) => readReply(call(writeRequest(request), onProgress)) };
  };
  loaded ??= load().catch((error) => {
    loaded = undefined;
    throw error;
  });
  return loaded;
}
