// The module that defines <loop-scope>. Addresses are spelled so that bundlers find the files.
import type { MakeStepper } from "../embed/contract.js";
import { defineElement } from "../embed/element.js";
import { steppersOn } from "../embed/stepper.js";
import { fetchWasm } from "../engine/fetch-wasm.js";
import { launch } from "../engine/launch.js";

function steppers(): MakeStepper {
  const worker = new URL("./embed-worker.js", import.meta.url).href;
  const wasm = new URL("./embed_bg.wasm", import.meta.url).href;
  // A bundler takes the script away from the playground.
  const site = import.meta.url.match(/^(https?:.*\/)pkg\/loop-scope\.js/)?.[1];
  return steppersOn(() => launch(worker, fetchWasm(wasm)), site && `${site}index.html`);
}

defineElement(steppers);
