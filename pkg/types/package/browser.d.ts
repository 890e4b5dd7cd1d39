import { type Engine } from "./engine.js";
export { EngineError, type Replies } from "../engine/messages.js";
export type * from "../engine/protocol.js";
export type { Engine };
/** Every call gives the same engine. */
export declare const loadEngine: () => Promise<Engine>;
