import { type Replies } from "../engine/messages.js";
import type { Request } from "../engine/protocol.js";
export interface Engine {
    /** Answers at once, on this thread. A bad request throws an `EngineError`. */
    call<R extends Request>(request: R, onProgress?: (share: number) => void): Replies[R["op"]];
}
export declare function loadOnce(read: () => Promise<BufferSource>): Promise<Engine>;
