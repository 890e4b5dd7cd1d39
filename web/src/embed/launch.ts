// Starts the engine of embeds in the best place that the host page allows.
import type { Channel } from "../engine/client";
import { fetchWasm } from "../engine/fetch-wasm";

export interface EngineFiles {
  /** The addresses of `worker`, `core` and each other part. */
  parts: Record<string, string>;
  whole: string;
}

/** A worker's script must be of the page's origin, but that script may import another. */
function workerScript(url: string): string {
  if (new URL(url).origin === location.origin) return url;
  return URL.createObjectURL(
    new Blob([`importScripts(${JSON.stringify(url)})`], { type: "text/javascript" }),
  );
}

function startWorker(parts: Record<string, string>): Promise<Channel> {
  const script = workerScript(parts.worker ?? "");
  return new Promise<Channel>((resolve, reject) => {
    const worker = new Worker(script);
    worker.postMessage(parts);
    worker.onmessage = () => resolve(worker);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(event);
    };
  }).finally(() => URL.revokeObjectURL(script));
}

export function launch({ parts, whole }: EngineFiles): Channel {
  const started = startWorker(parts)
    .catch(async () => (await import("../engine/in-page")).startInPage(fetchWasm(whole)))
    .then((inner) => {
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
        () => channel.onerror?.(new ErrorEvent("error")),
      ),
    terminate: () =>
      started.then(
        (inner) => inner.terminate(),
        () => {},
      ),
  };
  return channel;
}
