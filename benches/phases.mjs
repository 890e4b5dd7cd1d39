// Runs Criterion on each phase (phases.rs), and prints its medians in one table.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { generated, largeShader } from "./support/generated.mjs";
import { printHeader, printRow } from "./support/measure.mjs";
import { folder, PROGRAMS, prepared, run } from "./support/programs.mjs";

const PHASES = ["read", "analyze", "loop-simplify,lcssa", "peel", "unswitch", "verify", "write"];

writeFileSync(join(folder, "large.spvasm"), run("spirv-dis", largeShader()));
const inputs = [
  ...Object.keys(PROGRAMS).map((name) => [name, prepared(name, "sroa,simplifycfg")]),
  ["shader", "large.spvasm"],
  ["10000-loops", generated("loops", 10_000)],
];

const results = join(folder, "criterion");
const LOOPSCOPE_INPUTS = inputs.map(([name, file]) => `${name}=${join(folder, file)}`).join("\n");
execFileSync(
  "cargo",
  [
    "bench",
    "--profile",
    "fastest",
    "--bench",
    "phases",
    "--no-default-features",
    "--features",
    "bench",
  ],
  {
    env: { ...process.env, LOOPSCOPE_INPUTS, CRITERION_HOME: results },
    stdio: ["ignore", "ignore", "inherit"],
  },
);

function medianMs(name, phase) {
  const estimates = readFileSync(join(results, name, phase, "new/estimates.json"), "utf8");
  return Number((JSON.parse(estimates).median.point_estimate / 1e6).toPrecision(2));
}

printHeader("Input", ...PHASES);
for (const [name] of inputs) {
  const measured = readdirSync(join(results, name));
  const forms = (phase) => [phase, `${phase} recorded`].filter((it) => measured.includes(it));
  printRow(
    name,
    ...PHASES.map((it) =>
      forms(it)
        .map((form) => medianMs(name, form))
        .join(" / "),
    ),
  );
}
