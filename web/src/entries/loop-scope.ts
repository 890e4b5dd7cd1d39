// The module that defines <loop-scope>. Addresses are spelled so that bundlers find the files.
import partUrls from "engine-parts";
import type { MakeStepper } from "../embed/contract.js";
import { defineElement } from "../embed/element.js";

async function load(): Promise<MakeStepper> {
  const files = { parts: partUrls(), whole: new URL("./loopscope_bg.wasm", import.meta.url).href };
  // A bundler takes the script away from the playground.
  const site = import.meta.url.match(/^(https?:.*\/)pkg\/loop-scope\.js/)?.[1];
  return (await import("../embed/served.js")).servedSteppers(files, site && `${site}index.html`);
}

let loaded: Promise<MakeStepper> | undefined;
defineElement(() => {
  loaded ??= load();
  return loaded;
});
