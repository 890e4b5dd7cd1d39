// Writes a target's first inputs to DIR, and the words in them to DIR.dict.
// Usage: node fuzz/seeds.mjs TARGET DIR
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadEngine } from "loopscope";

const [target, folder] = process.argv.slice(2);
const read = (path) => readFileSync(path, "utf8");
const files = (extension) =>
  execFileSync("git", ["ls-files", `*.${extension}`], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map(read);

function shaders() {
  const prelude = read("tests/shaders/prelude.spvasm");
  return files("spvasm").map((it) =>
    it.includes("OpCapability") ? it : `${prelude}${it}OpFunctionEnd\n`,
  );
}

async function binaries() {
  const engine = await loadEngine();
  return shaders().flatMap((source) => {
    try {
      return [Buffer.from(engine.call({ op: "assemble", source }).binary, "base64")];
    } catch {
      return [];
    }
  });
}

const pipelines = () =>
  [read("docs/passes.md"), read("web/src/examples/index.ts")]
    .flatMap((text) => text.match(/(?<=[`"])[a-z2-]+(<[^`" ]*>)?(,[^`" ]+)?(?=[`"])/g))
    .map((it) => it.replace("=N", "=3"));

/** Each example of the manual, after a request for the trace that it may need. */
function requests() {
  const source = JSON.stringify(read("web/src/examples/sum.c"));
  const trace = `{"api": 1, "op": "trace", "source": ${source}, "pipeline": "peel"}`;
  return read("docs/api.md")
    .match(/(?<=^→ ).*/gm)
    .map((it) => it.replace('"trace": "…"', '"trace": "TRACE"').replace('"…"', source))
    .map((it) => (it.includes("TRACE") ? `${trace}\n${it}` : it));
}

/** Each pair of dumps that follow one another, without the metadata that would take up all the room. */
const logs = () =>
  files("log").flatMap((log) => {
    const dumps = log
      .replace(/^(!|attributes| +#dbg).*\n|, !\S+ !\d+/gm, "")
      .split(/^(?=\*\*\* IR|; IR )/m);
    return dumps.slice(1).map((dump, index) => dumps[index] + dump);
  });

const SEEDS = {
  log: logs,
  llvm: () => files("ll"),
  c: () => files("c"),
  spirv: shaders,
  binary: binaries,
  pipeline: pipelines,
  api: requests,
};

const seeds = await SEEDS[target]();
mkdirSync(folder, { recursive: true });
for (const [index, seed] of seeds.entries()) writeFileSync(join(folder, `seed${index}`), seed);
const fields = target === "api" ? read("web/src/engine/protocol.ts") : "";
const words = new Set(`${seeds.join(" ")} ${fields}`.match(/[A-Za-z_][\w.-]{1,40}/g));
writeFileSync(`${folder}.dict`, Array.from(words, (it) => `"${it}"\n`).join(""));
