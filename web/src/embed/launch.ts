// Starts the engine of embeds in the best place that the host page allows.
import type { Channel } from "../engine/client";
import { fetchWasm } from "../engine/fetch-wasm";
import { startInPage } from "../engine/in-page";

export interface EngineFiles {
  worker: string;
  wasm: string;
}

/** A worker's script must be of the page's origin, but that script may import another. */
function workerScript(url: string): string {
  if (new URL(url).origin === location.origin) return url;
  return URL.createObjectURL(
    new Blob([`importScripts(${JSON.stringify(url)})`], { type: "text/javascript" }),
  );
}

function startWorker(url: string): Promise<Worker> {
  const script = workerScript(url);
  return new Promise<Worker>((resolve, reject) => {
    const worker = new Worker(script);
    worker.onmessage = () => resolve(worker);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(event);
    };
  }).finally(() => URL.revokeObjectURL(script));
}

async function start(files: EngineFiles): Promise<Channel> {
  const [worker, wasm] = await Promise.allSettled([
    startWorker(files.worker),
    fetchWasm(files.wasm),
  ]);
  if (wasm.status === "rejected") {
    if (worker.status === "fulfilled") worker.value.terminate();
    throw wasm.reason;
  }
  if (worker.status === "rejected") return startInPage(Promise.resolve(wasm.value));
  worker.value.postMessage(wasm.value, [wasm.value]);
  return worker.value;
}

export function launch(files: EngineFiles): Channel {
  const started = start(files).then((inner) => {
    inner.onmessage = (event) => channel.onmessage?.(event);
    inner.onerror = (event) => channel.onerror?.(event);
    return inner;
  });
  const channel: Channel = {
    onmessage: null,
    onerror: null,
    postMessage: (request) =>
      started.then(
        (inner) => inner.postMessage(request),
        (cause) => channel.onerror?.(new ErrorEvent("error", { message: String(cause) })),
      ),
    terminate: () =>
      started.then(
        (inner) => inner.terminate(),
        () => {},
      ),
  };
  return channel;
}
