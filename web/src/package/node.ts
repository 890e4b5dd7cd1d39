// The npm package's entry for Node, whose `fetch` reads no files. Its types are the browser's.
import { readFile } from "node:fs/promises";
import { loadOnce } from "./engine.js";

export { EngineError } from "../engine/messages.js";

export const loadEngine = () =>
  loadOnce(() => readFile(new URL("./loopscope_bg.wasm", import.meta.url)));
