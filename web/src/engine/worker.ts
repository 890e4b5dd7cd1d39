// Runs the engine off the page's thread, so that long work can be cancelled.
import init from "loopscope-wasm";
import { serve } from "./serve";

const loaded = init();
addEventListener("message", ({ data }: MessageEvent<string>) =>
  serve(data, loaded, (message) => postMessage(message)),
);
