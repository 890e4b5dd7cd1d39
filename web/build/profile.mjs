// Finds out which of the engine's functions an embed calls, for each of the gallery's examples.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { importSource } from "./plugins.mjs";

/** Binaryen writes a hash, and then for each function when it was first called. */
const [HASH_BYTES, BYTES_PER_FUNCTION] = [8, 4];

/** Gives each example with the places of those functions. `wasm` must be instrumented. */
export async function profileGallery(glue, wasm, functionCount) {
  const module = new WebAssembly.Module(readFileSync(wasm));
  const [{ TOPICS }, { spellPipeline }] = await Promise.all(
    ["examples/index.ts", "state/pipeline.ts"].map(importSource),
  );
  const profiles = [];
  for (const { language, work } of TOPICS.flatMap((it) => it.examples)) {
    // Each needs a fresh instance, and the glue keeps only one.
    const engine = await import(`${pathToFileURL(glue)}?${profiles.length}`);
    const instance = engine.initSync({ module });
    showAsEmbed(engine, work.source, spellPipeline(work.passes));
    profiles.push({
      language,
      pass: work.passes[0].name,
      called: calledIn(instance, functionCount),
    });
  }
  return profiles;
}

function showAsEmbed(engine, source, pipeline) {
  const call = (request) =>
    JSON.parse(engine.call(JSON.stringify({ api: 1, ...request }), () => {}));
  const { functions } = call({ op: "functions", source, pipeline: "" });
  const { trace, steps } = call({ op: "trace", source, pipeline, function: functions.at(-1).name });
  for (const step of steps.keys()) {
    for (const input of [true, false])
      call({ op: "picture", trace, step, input, detail: "auto", collapsed: [] });
  }
}

function calledIn({ memory, __wbindgen_malloc, __write_profile }, count) {
  const size = HASH_BYTES + BYTES_PER_FUNCTION * count;
  const address = __wbindgen_malloc(size, 8);
  __write_profile(address, size);
  const times = new Uint32Array(memory.buffer, address + HASH_BYTES, count);
  return new Set([...times.keys()].filter((index) => times[index] > 0));
}
