// Runs the engine off the page's thread, so that long work can be cancelled. Its first message is the
// engine, which the page fetches while this starts.
import init from "loopscope-wasm";
import type { Wasm } from "./fetch-wasm";
import { type Serve, server } from "./serve";

let serve: Serve;
addEventListener("message", ({ data }: MessageEvent<string | Wasm>) => {
  if (typeof data === "string") serve(data);
  else serve = server(init({ module_or_path: data }), (message) => postMessage(message));
});
// Tells the page that it was allowed to start a worker.
postMessage("started");
