// Counts the functions in which LLVM 22 and Loopscope unswitch: node benches/unswitch.mjs
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildLoopscope, folder, loopscope, PROGRAMS, prepared, run } from "./programs.mjs";

const INPUTS = {
  SSA: "sroa,simplifycfg",
  Rotated: "sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm)",
};

function bodies(file, loopPass) {
  const text = run("opt-22", "-S", `-passes=loop-mssa(${loopPass})`, file).toString();
  const functions = text.matchAll(/^define [^@]*@([\w.]+).*\n([\s\S]*?)^}/gm);
  // Metadata and attributes are numbered across the module, so one change would show everywhere.
  return new Map(Array.from(functions, ([, name, body]) => [name, body.replace(/[!#]\d+/g, "")]));
}

function unswitchedByLlvm(file) {
  const [before, after] = ["no-op-loop", "simple-loop-unswitch<nontrivial>"].map((it) =>
    bodies(file, it),
  );
  return [...before.keys()].filter((name) => before.get(name) !== after.get(name));
}

function ourResults(file) {
  run(loopscope, "opt", file, "-p", "unswitch", "--report", "report.json", "-o", "unswitched.ll");
  run("opt-22", "-passes=verify", "-disable-output", "unswitched.ll");
  return JSON.parse(readFileSync(join(folder, "report.json"), "utf8")).results;
}

buildLoopscope();
const misses = [];
console.log(
  "| Program | Input | LLVM | Of those, Loopscope | Loopscope alone |\n|---|---|---|---|---|",
);
for (const name of Object.keys(PROGRAMS)) {
  for (const [input, passes] of Object.entries(INPUTS)) {
    const file = prepared(name, passes);
    const [theirs, results] = [unswitchedByLlvm(file), ourResults(file)];
    const ours = new Set(results.filter((it) => it.status === "applied").map((it) => it.function));
    const both = theirs.filter((it) => ours.has(it)).length;
    console.log(`| ${name} | ${input} | ${theirs.length} | ${both} | ${ours.size - both} |`);
    for (const missed of theirs.filter((it) => !ours.has(it))) {
      const codes = results.filter((it) => it.function === missed).map((it) => it.reason?.code);
      misses.push(`${name}, ${input}: ${missed}: ${[...new Set(codes)].join(", ")}`);
    }
  }
}
console.log(`\nMissed:\n${misses.join("\n") || "none"}`);
