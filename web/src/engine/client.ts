// The engine as a page sees it: in a worker, and answering later.
import { signal } from "@preact/signals";
import { EngineError, type Replies, readReply, writeRequest } from "./messages";
import type * as Api from "./protocol";
import type { FromWorker } from "./serve";

export function detailsOf(error: unknown): Api.ErrorDetails {
  return error instanceof EngineError ? error.details : { code: "page", message: String(error) };
}

/** A worker, or something that answers as one does. */
export interface Channel {
  onmessage: ((event: MessageEvent<FromWorker>) => void) | null;
  onerror: ((event: ErrorEvent) => void) | null;
  postMessage(request: string): void;
  terminate(): void;
}

interface Waiting {
  resolve(reply: string): void;
  reject(error: EngineError): void;
}

/** The engine in its worker. After a failure or a cancellation, the next call starts a new one. */
export class Engine {
  readonly isBusy = signal(false);
  /** From 0 to 1, once the current request has reported any. */
  readonly progress = signal<number | undefined>(undefined);
  #worker: Channel | undefined;
  /** The worker answers in order. */
  #waiting: Waiting[] = [];

  constructor(private readonly startWorker: () => Channel) {}

  async call<R extends Api.Request>(request: R): Promise<Replies[R["op"]]> {
    const text = await new Promise<string>((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      this.isBusy.value = true;
      this.#worker ??= this.#connect();
      this.#worker.postMessage(writeRequest(request));
    });
    return readReply<R>(text);
  }

  cancel(): void {
    this.#stop({ code: "cancelled", message: "Cancelled. Your text is as you left it." });
  }

  /** Drops the work that nobody waits for any more. */
  rest(): void {
    if (this.isBusy.peek()) this.cancel();
  }

  #connect(): Channel {
    const worker = this.startWorker();
    const fail = (cause: string) =>
      this.#stop({
        code: "engine-failure",
        message: `The engine stopped (${cause}). Your text is as you left it.`,
      });
    worker.onerror = (event) => fail(event.message || "it could not be loaded");
    worker.onmessage = ({ data }) => {
      if ("failure" in data) return fail(data.failure);
      this.progress.value = "progress" in data ? data.progress : undefined;
      if ("reply" in data) this.#waiting.shift()?.resolve(data.reply);
      this.isBusy.value = this.#waiting.length > 0;
    };
    return worker;
  }

  #stop(details: Api.ErrorDetails): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#waiting.splice(0)) reject(new EngineError(details));
    this.isBusy.value = false;
    this.progress.value = undefined;
  }
}
