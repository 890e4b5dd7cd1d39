// Times `loopscope opt` against `spirv-opt` on a large shader, from binary to binary.
import { statSync } from "node:fs";
import { join } from "node:path";
import { largeShader } from "./support/generated.mjs";
import { compare, printHeader, printRow, ratio, whole } from "./support/measure.mjs";
import { folder, loopscope, run } from "./support/programs.mjs";

const PIPELINES = {
  "": [],
  "unroll<full>": ["--loop-unroll"],
  unswitch: ["--loop-unswitch"],
};

const loopsIn = (file) => run("spirv-dis", file).toString().split("OpLoopMerge").length - 1;

const file = largeShader();
const size = whole(statSync(join(folder, file)).size / 1000);
console.log(`${size} kB, ${whole(loopsIn(file))} loops\n`);
printHeader("Pipeline", "Loops changed, ours / theirs", "Ours", "`spirv-opt`", "Speed-up");
for (const [pipeline, flags] of Object.entries(PIPELINES)) {
  const [ours, theirs] = compare(
    [
      [loopscope, "opt", file, "-p", pipeline, "-o", "ours.spv"],
      ["spirv-opt", ...flags, file, "-o", "theirs.spv"],
    ],
    3,
  );
  run("spirv-val", "ours.spv");
  // Either transform makes one loop more or one fewer.
  const changed = ["ours.spv", "theirs.spv"].map((it) => Math.abs(loopsIn(it) - loopsIn(file)));
  const times = [ours, theirs].map((it) => `${whole(it.ms)} ms`);
  printRow(
    pipeline ? `\`${pipeline}\`` : "none",
    changed.join(" / "),
    ...times,
    ratio(theirs.ms, ours.ms),
  );
}
