// The whole engine on the page's own thread, for where no worker may start.
import init from "loopscope-wasm";
import type { Channel } from "./client";
import type { Wasm } from "./fetch-wasm";
import { server } from "./serve";

export function startInPage(wasm: Promise<Wasm>): Channel {
  const loaded = wasm.then((engine) => init({ module_or_path: engine }));
  const channel: Channel = {
    onmessage: null,
    onerror: null,
    postMessage: server(loaded, (data) =>
      channel.onmessage?.(new MessageEvent("message", { data })),
    ),
    terminate() {
      channel.onmessage = null;
    },
  };
  return channel;
}
