// Finds out which of the engine's functions an embed calls, on the gallery's examples.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { importSource } from "./plugins.mjs";

/** Binaryen writes a hash, and then for each function when it was first called. */
const [HASH_BYTES, BYTES_PER_FUNCTION] = [8, 4];
const MOST_STEPS = 16;
/** Authors mix programs and passes as they like, so each example also meets one of these. */
const OTHER_PIPELINES = ["peel", "unroll<count=2;runtime>", "split", "version<alias>", "unswitch"];
/** These use what ordinary programs do and the gallery does not, such as structs and metadata. */
const WIDER_SOURCES = [
  "c/programs/objects.c",
  "c/programs/control.c",
  "pastes/explorer-filtered.ll",
].map((path) => readFileSync(new URL(`../../tests/${path}`, import.meta.url), "utf8"));
const WIDER_PIPELINES = ["unroll<count=4;runtime>", "unswitch", "unroll-and-jam"];

/** Gives the places of those functions, for each job. `wasm` must be instrumented. */
export async function profileGallery(glue, wasm, functionCount) {
  const module = new WebAssembly.Module(readFileSync(wasm));
  const [{ TOPICS }, { spellPipeline }] = await Promise.all(
    ["examples/index.ts", "state/pipeline.ts"].map(importSource),
  );
  const jobs = TOPICS.flatMap((it) => it.examples).flatMap(({ work }, index) => [
    [work.source, spellPipeline(work.passes)],
    [work.source, OTHER_PIPELINES[index % OTHER_PIPELINES.length]],
  ]);
  jobs.push(...WIDER_SOURCES.flatMap((source) => WIDER_PIPELINES.map((it) => [source, it])));
  const profiles = [];
  for (const [source, pipeline] of jobs) {
    // Each needs a fresh instance, and the glue keeps only one.
    const engine = await import(`${pathToFileURL(glue)}?${profiles.length}`);
    const instance = engine.initSync({ module });
    showAsEmbed(engine, source, pipeline);
    profiles.push(calledIn(instance, functionCount));
  }
  return profiles;
}

function showAsEmbed(engine, source, pipeline) {
  const call = (request) =>
    JSON.parse(engine.call(JSON.stringify({ api: 1, ...request }), () => {}));
  const { functions } = call({ op: "functions", source, pipeline: "" });
  const { name } = functions.find((it) => it.loops.length > 0) ?? functions[0];
  const { trace, steps } = call({ op: "trace", source, pipeline, function: name });
  for (const step of [...steps.keys()].slice(-MOST_STEPS)) {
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
