// Splits the engine so that an embed downloads little that it does not run: node split.mjs BUILD DIR
// Any split is correct, since a part is fetched when it is first called. A good one is only smaller.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { moveText } from "./move-text.mjs";
import { partition } from "./partition.mjs";
import { profileGallery } from "./profile.mjs";

const GRAMMAR = resolve(import.meta.dirname, "../../src/lang/spirv/grammar.txt");
const GRAMMAR_READER = "grammar::parse_tables";
const BYTES_PER_EXPRESSION = 2.2;

const [build, out] = process.argv.slice(2).map((it) => resolve(it));
const scratch = (name) => resolve(build, name);
const run = (tool, ...words) =>
  execFileSync(tool, words, { encoding: "utf8", maxBuffer: 1 << 28, cwd: build });

/** Returns the functions in their new order. Inlining a large one would tie it to its caller. */
function shrinkAndSort() {
  const passes = ["-Oz", "--one-caller-inline-max-function-size=12", "--reorder-functions-by-name"];
  const last = ["--nm", "--strip-debug", "--strip-producers", "-o", "sorted.wasm"];
  run("wasm-opt", "loopscope_bg.wasm", "-g", ...passes, "-o", "named.wasm");
  const listing = run("wasm-opt", "named.wasm", ...last);
  return Array.from(listing.matchAll(/^ +(.*) : (\d+)$/gm), ([, name, expressions]) => ({
    name,
    bytes: expressions * BYTES_PER_EXPRESSION,
  }));
}

/** One part at a time, since only then does Binaryen leave placeholders that can fetch it. */
function splitOff(parts, count) {
  let left = Array.from({ length: count }, (_, index) => index);
  copyFileSync(scratch("sorted.wasm"), scratch("core.wasm"));
  for (const [name, members] of parts) {
    // Binaryen calls a function that has no name by its place.
    const places = `--split-funcs=${members.map((index) => left.indexOf(index))}`;
    const names = [`--placeholder-namespace=${name}`, `--export-prefix=${name}.`];
    const files = ["core.wasm", "--no-validation", "-o1", "core.wasm", "-o2", `${name}.wasm`];
    run("wasm-split", places, ...names, ...files);
    left = left.filter((index) => !members.includes(index));
  }
}

/** Now that the parts are settled, anything may be inlined within each. */
function finished(name) {
  run("wasm-opt", `${name}.wasm`, "-Oz", "--strip-target-features", "-o", `${name}.wasm`);
  return readFileSync(scratch(`${name}.wasm`));
}

/** A cache must never mix the parts of two builds. */
function write(files) {
  const hash = createHash("sha256");
  for (const bytes of files.values()) hash.update(bytes);
  const suffix = hash.digest("hex").slice(0, 8);
  mkdirSync(out, { recursive: true });
  for (const [name, bytes] of files) writeFileSync(resolve(out, `${name}-${suffix}.wasm`), bytes);
}

const functions = shrinkAndSort();
run("wasm-split", "--instrument", "sorted.wasm", "-o", "instrumented.wasm");
const [glue, instrumented] = ["loopscope.js", "instrumented.wasm"].map(scratch);
const groups = partition(
  functions.map((it) => it.bytes),
  await profileGallery(glue, instrumented, functions.length),
);
const parts = new Map(groups.map((members, index) => [`p${index}`, members]));
splitOff(parts, functions.length);
const files = new Map(["core", ...parts.keys()].map((name) => [name, finished(name)]));

const reader = functions.findIndex(({ name }) => name.endsWith(GRAMMAR_READER));
const [owner] = [...parts].find(([, members]) => members.includes(reader));
const section = await moveText(readFileSync(GRAMMAR), files.get("core"), glue, instrumented);
files.set(owner, Buffer.concat([files.get(owner), section]));
write(files);
