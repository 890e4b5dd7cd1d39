// Prints which kinds of loop Loopscope and spirv-opt each transform.
// Each tool's output is validated, and counts only if it holds more copies of the loop's marker.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { printHeader, printRow } from "./support/measure.mjs";
import { folder, loopscope } from "./support/programs.mjs";

const run = (program, ...words) =>
  execFileSync(program, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });

// WORK holds the shader's only `OpBitwiseXor`, and the branch on the counter that spirv-opt's
// peeling looks for. In a nest, the row is about the loop with the hint.
const WORK = "if (i < 2) sum += 5; data[i] ^= 3;";
const COUNTED = "[[unroll]] for (int i = 0; i < 8; i++)";
const KINDS = {
  "Constant trip count": `${COUNTED} { WORK }`,
  "Odd trip count": "[[unroll]] for (int i = 0; i < 7; i++) { WORK }",
  "With a sum of `data[i]`": `${COUNTED} { sum += data[i]; WORK }`,
  "Counting down": "[[unroll]] for (int i = 7; i >= 0; i--) { WORK }",
  "Stride of 3": "[[unroll]] for (int i = 0; i < 24; i += 3) { WORK }",
  "Tested with `!=`": "[[unroll]] for (int i = 0; i != 8; i++) { WORK }",
  "Doubling counter": "[[unroll]] for (int i = 1; i < 64; i *= 2) { WORK }",
  "`do`-`while`": "int i = 0; [[unroll]] do { WORK } while (++i < 8);",
  "Trip count from a uniform": "[[unroll]] for (int i = 0; i < n; i++) { WORK }",
  "Ended by the data": "[[unroll]] for (int i = 0; data[i] != 0; i++) { WORK }",
  "With `break`": `${COUNTED} { if (data[i] < 0) break; WORK }`,
  "With `continue`": `${COUNTED} { if (data[i] < 0) continue; WORK }`,
  "With `return`": `${COUNTED} { if (data[i] < 0) return; WORK }`,
  "With a `switch`": `${COUNTED} { switch (data[i]) { case 1: sum++; break; default: sum--; } WORK }`,
  "With a barrier": `${COUNTED} { WORK barrier(); }`,
  "With a barrier, count from a uniform":
    "[[unroll]] for (int i = 0; i < n; i++) { WORK barrier(); }",
  "Inner loop of a nest": `for (int j = 0; j < n; j++) { ${COUNTED} { WORK } }`,
  "Outer loop of a nest": `${COUNTED} { WORK for (int j = 0; j < n; j++) sum += j; }`,
};

const shader = (loop) => `#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) uniform Uniforms { int n; };
layout(binding = 1) buffer Data { int result; int data[]; };
void main() {
  int sum = 0;
  ${loop.replace("WORK", WORK)}
  result = sum;
}
`;

const spirvOpt = (option) => () => run("spirv-opt", option, "ssa.spv", "-o", "out.spv");
const ours = (pass) => (header) =>
  run(loopscope, "opt", "ssa.spvasm", "-p", pass, "--loop", header, "-o", "out.spv");
const TOOLS = {
  "`--loop-unroll`": spirvOpt("--loop-unroll"),
  "`unroll<full>`": ours("unroll<full>"),
  "`--loop-unroll-partial=2`": spirvOpt("--loop-unroll-partial=2"),
  "`unroll<count=2;runtime>`": ours("unroll<count=2;runtime>"),
  "`unroll<count=2>`": ours("unroll<count=2>"),
  "`--loop-peeling`": spirvOpt("--loop-peeling"),
  "`split`": ours("split"),
  "`peel<count=2>`": ours("peel<count=2>"),
};

/** Compiles the shader, and returns the header of the loop with the hint. */
function prepare(loop) {
  writeFileSync(join(folder, "in.comp"), shader(loop));
  run("glslangValidator", "-V", "in.comp", "-o", "in.spv");
  run("spirv-opt", "--ssa-rewrite", "in.spv", "-o", "ssa.spv");
  const text = run("spirv-dis", "--raw-id", "ssa.spv");
  writeFileSync(join(folder, "ssa.spvasm"), text);
  const above = text.slice(0, text.search(/OpLoopMerge .* Unroll/));
  return Array.from(above.matchAll(/(%\d+) = OpLabel/g)).at(-1)[1];
}

/** What the action's program complains of, if it fails. */
function complaint(action) {
  try {
    action();
    return null;
  } catch (error) {
    if (error.code === "ENOENT") throw error;
    return error.stderr;
  }
}

function measure(tool, header) {
  const failure = complaint(() => tool(header));
  if (failure !== null) return failure.startsWith("refused:") ? "no" : "fails";
  const flaw = complaint(() => run("spirv-val", "--target-env", "vulkan1.0", "out.spv"));
  if (flaw !== null) return "invalid";
  return run("spirv-dis", "out.spv").split("OpBitwiseXor").length > 2 ? "yes" : "no";
}

execFileSync("spirv-opt", ["--version"], { stdio: "inherit" });
printHeader("Loop", ...Object.keys(TOOLS));
for (const [kind, loop] of Object.entries(KINDS)) {
  const header = prepare(loop);
  printRow(kind, ...Object.values(TOOLS).map((tool) => measure(tool, header)));
}
