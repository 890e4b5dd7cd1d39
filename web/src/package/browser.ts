// The npm package's entry for browsers and their workers.
import { fetchWasm } from "../engine/fetch-wasm.js";
import { type Engine, loadOnce } from "./engine.js";

export { EngineError, type Replies } from "../engine/messages.js";
export type * from "../engine/protocol.js";
export type { Engine };

/** Every call gives the same engine. */
export const loadEngine = (): Promise<Engine> =>
  loadOnce(() => fetchWasm(new URL("./loopscope_bg.wasm", import.meta.url)));
