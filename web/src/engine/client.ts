import { signal } from "@preact/signals";
import type * as Api from "./protocol";
import type { FromWorker } from "./worker";

/** The operations that the page uses. */
interface Replies {
  passes: Api.PassesReply;
  functions: Api.FunctionsReply;
  loops: Api.LoopsReply;
  opt: Api.OptReply;
  run: Api.RunReply;
  check: Api.CheckReply;
  trace: Api.TraceReply;
  step: Api.StepReply;
  picture: Api.Picture;
  export: Api.ExportReply;
  assemble: Api.AssembleReply;
  disassemble: Api.DisassembleReply;
}

export class EngineError extends Error {
  constructor(readonly details: Api.ErrorDetails) {
    super(details.message);
  }
}

export function detailsOf(error: unknown): Api.ErrorDetails {
  return error instanceof EngineError ? error.details : { code: "page", message: String(error) };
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
  #worker: Worker | undefined;
  /** The worker answers in order. */
  #waiting: Waiting[] = [];

  constructor(private readonly startWorker: () => Worker) {}

  async call<R extends Extract<Api.Request, { op: keyof Replies }>>(
    request: R,
  ): Promise<Replies[R["op"]]> {
    const text = await new Promise<string>((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      this.isBusy.value = true;
      this.#worker ??= this.#connect();
      this.#worker.postMessage(JSON.stringify({ api: 1, ...request }));
    });
    const reply: ({ ok: true } & Replies[R["op"]]) | ({ ok: false } & Api.ErrorReply) =
      JSON.parse(text);
    if (!reply.ok) throw new EngineError(reply.error);
    return reply;
  }

  cancel(): void {
    this.#stop({ code: "cancelled", message: "Cancelled. Your text is as you left it." });
  }

  #connect(): Worker {
    const worker = this.startWorker();
    const fail = (cause: string) =>
      this.#stop({
        code: "engine-failure",
        message: `The engine stopped (${cause}). Your text is as you left it.`,
      });
    worker.onerror = (event) => fail(event.message || "it could not be loaded");
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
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
