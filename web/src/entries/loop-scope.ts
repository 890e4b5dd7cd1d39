// The module that defines <loop-scope>. Addresses are spelled so that bundlers find the files.
import type { MakeStepper } from "../embed/contract.js";
import { defineElement } from "../embed/element.js";
import { launch } from "../embed/launch.js";
import { steppersOn } from "../embed/stepper.js";

function steppers(): MakeStepper {
  const files = {
    worker: new URL("./embed-worker.js", import.meta.url).href,
    wasm: new URL("./embed_bg.wasm", import.meta.url).href,
  };
  // A bundler takes the script away from the playground.
  const site = import.meta.url.match(/^(https?:.*\/)pkg\/loop-scope\.js/)?.[1];
  return steppersOn(() => launch(files), site && `${site}index.html`);
}

defineElement(steppers);
