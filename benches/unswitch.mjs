// Counts the functions in which LLVM 22 and Loopscope unswitch.
import { PROGRAMS, prepared, resultsOf, unswitchedByLlvm } from "./support/programs.mjs";

const INPUTS = {
  SSA: "sroa,simplifycfg",
  Rotated: "sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm)",
};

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
