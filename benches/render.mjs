// Times `loopscope render` against `dot -Tsvg`, whole process each.
// `dot` is given the same blocks, text and edge labels, as written by `render -o FILE.dot`.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compare, printHeader, printRow, ratio, whole } from "./support/measure.mjs";
import { folder, loopscope, prepared, run } from "./support/programs.mjs";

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

/** `dot` does not finish the large one. */
const PATIENCE_S = 60;

printHeader("Function", "Blocks", "`render`", "`dot -Tsvg`", "Ratio");
for (const name of [nearestTo200(), "sqlite3VdbeExec"]) {
  writeFileSync(join(folder, "one.ll"), run("llvm-extract-22", "-S", `--func=${name}`, sqlite));
  run(loopscope, "render", "one.ll", "-o", "one.dot");
  const [ours] = compare([[loopscope, "render", "one.ll", "-o", "ours.svg"]]);
  const blocks = readFileSync(join(folder, "ours.svg"), "utf8").match(/data-block=/g).length;
  const dot = ["dot", "-Tsvg", "one.dot", "-o", "dot.svg"];
  const trial = spawnSync(dot[0], dot.slice(1), { cwd: folder, timeout: PATIENCE_S * 1000 });
  const theirs = trial.error?.code === "ETIMEDOUT" ? undefined : compare([dot])[0];
  const verdict = theirs
    ? [`${whole(theirs.ms)} ms`, ratio(theirs.ms, ours.ms)]
    : [`stopped after ${PATIENCE_S} s`, `over ${whole((PATIENCE_S * 1000) / ours.ms)}`];
  printRow(`\`${name}\``, whole(blocks), `${whole(ours.ms)} ms`, ...verdict);
}
