// Counts the functions in which LLVM 22 and Loopscope unswitch.
import { PROGRAMS, prepared, resultsOf, run } from "./support/programs.mjs";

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

const misses = [];
console.log(
  "| Program | Input | LLVM | Of those, Loopscope | Loopscope alone |\n|---|---|---|---|---|",
);
for (const name of Object.keys(PROGRAMS)) {
  for (const [input, passes] of Object.entries(INPUTS)) {
    const file = prepared(name, passes);
    const [theirs, results] = [unswitchedByLlvm(file), resultsOf(file, "unswitch")];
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
