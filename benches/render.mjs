// Times `loopscope render` against `dot -Tsvg`, whole process each: node benches/render.mjs
// `dot` is given the same blocks, text and edge labels, as written by `render -o FILE.dot`.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildLoopscope, folder, loopscope, prepared, run } from "./programs.mjs";

const sqlite = prepared("sqlite", "sroa,simplifycfg");

/** The function with loops whose size is nearest to 200 blocks. */
function nearestTo200() {
  const bodies = readFileSync(join(folder, sqlite), "utf8").matchAll(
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

buildLoopscope();
for (const [name, dotRuns] of [
  [nearestTo200(), 9],
  ["sqlite3VdbeExec", 1],
]) {
  writeFileSync(join(folder, "one.ll"), run("llvm-extract-22", "-S", `--func=${name}`, sqlite));
  run(loopscope, "render", "one.ll", "-o", "one.dot");
  const ours = medianMs(9, loopscope, "render", "one.ll", "-o", "ours.svg");
  const theirs = medianMs(dotRuns, "dot", "-Tsvg", "one.dot", "-o", "dot.svg");
  const blocks = readFileSync(join(folder, "ours.svg"), "utf8").match(/data-block=/g).length;
  console.log(
    `${name}, ${blocks} blocks: render ${ours.toFixed(1)} ms, dot ${theirs.toFixed(0)} ms, ratio ${(theirs / ours).toFixed(1)}`,
  );
}
