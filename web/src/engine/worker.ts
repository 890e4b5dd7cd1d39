// Runs the engine off the page's thread, so that long work can be cancelled.
import init from "loopscope-wasm";
import { server } from "./serve";

const serve = server(init(), (message) => postMessage(message));
addEventListener("message", ({ data }: MessageEvent<string>) => serve(data));
