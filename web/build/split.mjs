// Splits the engine so that an embed downloads little that it does not run: node split.mjs BUILD DIR
// Any split is correct, since a part is fetched when it is first called. A good one is only smaller.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { profileGallery } from "./profile.mjs";

/** Of the functions that no example calls, neighbours by name share a part. */
const RARE_PER_PART = Number(process.env.R ?? 100);
/** A smaller part would cost more in requests than it saves in bytes. */
const SMALLEST_PART = Number(process.env.S ?? 20);

const [build, out] = process.argv.slice(2).map((it) => resolve(it));
const scratch = (name) => resolve(build, name);
const run = (tool, ...words) =>
  execFileSync(tool, words, { encoding: "utf8", maxBuffer: 1 << 28, cwd: build });

/** Returns how many functions the module defines. */
function sortByName() {
  const passes = [
    "--duplicate-function-elimination",
    "--reorder-functions-by-name",
    "--print-function-map",
    "--strip-debug",
    "--strip-producers",
  ];
  const map = run("wasm-opt", "loopscope_bg.wasm", ...passes, "-o", "sorted.wasm");
  const imports = WebAssembly.Module.imports(
    new WebAssembly.Module(readFileSync(scratch("sorted.wasm"))),
  );
  return map.trim().split("\n").length - imports.filter(({ kind }) => kind === "function").length;
}

/** A function goes with those that the same languages and passes call. */
function partOf(index, profiles) {
  const callers = profiles.filter(({ called }) => called.has(index));
  if (callers.length === 0) return undefined;
  const among = (key) => [...new Set(callers.map((it) => it[key]))];
  const [languages, passes] = [among("language"), among("pass")];
  const language =
    languages.length === 1 ? languages[0] : languages.includes("spirv") ? "" : "llvm";
  const pass = passes.length === 1 ? passes[0].replaceAll("-", "") : "";
  return [language, pass].filter(Boolean).join("_") || "core";
}

function partition(count, profiles) {
  const parts = new Map();
  const add = (name, index) => parts.set(name, [...(parts.get(name) ?? []), index]);
  for (let index = 0; index < count; index++) add(partOf(index, profiles), index);
  const rare = parts.get(undefined);
  for (const [name, members] of parts) {
    if (name === undefined || members.length < SMALLEST_PART) parts.delete(name);
    if (name !== undefined && members.length < SMALLEST_PART) rare.push(...members);
  }
  for (const [place, index] of rare.sort((a, b) => a - b).entries())
    add(`rare${Math.floor(place / RARE_PER_PART)}`, index);
  parts.delete("core");
  return parts;
}

const count = sortByName();
run("wasm-split", "--instrument", "sorted.wasm", "-o", "instrumented.wasm");
const parts = partition(
  count,
  await profileGallery(scratch("loopscope.js"), scratch("instrumented.wasm"), count),
);
// Binaryen calls a function that has no name by its place.
writeFileSync(
  scratch("manifest"),
  [...parts].map(([name, members]) => [name, ...members].join("\n")).join("\n\n"),
);
run(
  "wasm-split",
  "--multi-split",
  "sorted.wasm",
  "--manifest",
  "manifest",
  "--out-prefix",
  "part-",
  "-o",
  "part-core.wasm",
);

// A cache must never mix the parts of two builds.
const contents = ["core", ...parts.keys()].map((name) => [
  name,
  readFileSync(scratch(`part-${name}.wasm`)),
]);
const hash = contents
  .reduce((it, [, bytes]) => it.update(bytes), createHash("sha256"))
  .digest("hex")
  .slice(0, 8);
mkdirSync(out, { recursive: true });
for (const [name, bytes] of contents) writeFileSync(resolve(out, `${name}-${hash}.wasm`), bytes);
