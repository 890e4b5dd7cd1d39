// Starts an engine in the best place that the page allows.
import type { Channel } from "./client";
import type { Wasm } from "./fetch-wasm";
import { startInPage } from "./in-page";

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

async function start(script: string, engine: Promise<Wasm>): Promise<Channel> {
  const [worker, wasm] = await Promise.allSettled([startWorker(script), engine]);
  if (wasm.status === "rejected") {
    if (worker.status === "fulfilled") worker.value.terminate();
    throw wasm.reason;
  }
  if (worker.status === "rejected") return startInPage(Promise.resolve(wasm.value));
  worker.value.postMessage(wasm.value);
  return worker.value;
}

export function launch(script: string, engine: Promise<Wasm>): Channel {
  const started = start(script, engine).then((inner) => {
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
