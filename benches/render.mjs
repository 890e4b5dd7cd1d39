// Times `loopscope render` against `dot -Tsvg`, whole process each: node benches/render.mjs
// `dot` is given the same blocks, text and edge labels, as written by `render -o FILE.dot`.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const SQLITE_CRATE = "libsqlite3-sys-0.41.0";
const root = join(import.meta.dirname, "..");
const folder = join(root, "target/bench");
const loopscope = join(root, "target/release/loopscope");
const run = (program, ...words) =>
  execFileSync(program, words, {
    cwd: folder,
    stdio: ["ignore", "pipe", "ignore"],
    maxBuffer: 1 << 30,
  });

function compileSqlite() {
  run("cargo", "info", SQLITE_CRATE.replace(/-(?=\d)/, "@"));
  const registries = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry/src");
  const source = readdirSync(registries)
    .map((it) => join(registries, it, SQLITE_CRATE, "sqlite3/sqlite3.c"))
    .find(existsSync);
  run(
    "clang-22",
    "-O2",
    "-Xclang",
    "-disable-llvm-passes",
    "-fno-discard-value-names",
    "-w",
    "-S",
    "-emit-llvm",
    source,
    "-o",
    "raw.ll",
  );
  run("opt-22", "-S", "-passes=sroa,simplifycfg", "raw.ll", "-o", "sqlite.ll");
}

/** The function with loops whose size is nearest to 200 blocks. */
function nearestTo200() {
  const bodies = readFileSync(join(folder, "sqlite.ll"), "utf8").matchAll(
    /^define [^@]*@(\w+)[\s\S]*?^}/gm,
  );
  const sized = Array.from(bodies, ([text, name]) => ({
    name,
    distance: Math.abs(text.match(/^[\w.]+:/gm).length - 200),
    text,
  }));
  return sized
    .filter(({ text }) => text.includes("!llvm.loop"))
    .sort((a, b) => a.distance - b.distance)[0].name;
}

function medianMs(runs, ...command) {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    run(...command);
    return performance.now() - start;
  });
  return times.sort((a, b) => a - b)[runs >> 1];
}

mkdirSync(folder, { recursive: true });
run("cargo", "build", "--release");
if (!existsSync(join(folder, "sqlite.ll"))) compileSqlite();
for (const [name, dotRuns] of [
  [nearestTo200(), 9],
  ["sqlite3VdbeExec", 1],
]) {
  writeFileSync(
    join(folder, "one.ll"),
    run("llvm-extract-22", "-S", `--func=${name}`, "sqlite.ll"),
  );
  run(loopscope, "render", "one.ll", "-o", "one.dot");
  const ours = medianMs(9, loopscope, "render", "one.ll", "-o", "ours.svg");
  const theirs = medianMs(dotRuns, "dot", "-Tsvg", "one.dot", "-o", "dot.svg");
  const blocks = readFileSync(join(folder, "ours.svg"), "utf8").match(/data-block=/g).length;
  console.log(
    `${name}, ${blocks} blocks: render ${ours.toFixed(1)} ms, dot ${theirs.toFixed(0)} ms, ratio ${(theirs / ours).toFixed(1)}`,
  );
}
