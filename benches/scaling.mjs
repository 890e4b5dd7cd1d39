// Grows each kind of input tenfold, and draws the times in target/bench/scaling.svg.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { generated, SHAPES } from "./support/generated.mjs";
import { compare, onOneThread, printHeader, printRow, ratio, whole } from "./support/measure.mjs";
import { plot } from "./support/plot.mjs";
import { folder, loopscope } from "./support/programs.mjs";

const FACTORS = [1, 2, 5, 10];
const PIPELINES = ["loop-simplify,lcssa", "peel", "unswitch"];

const panels = [];
printHeader("Growing in", "From", ...PIPELINES.map((it) => `\`${it}\``));
for (const [shape, { least, ...special }] of Object.entries(SHAPES)) {
  const sizes = FACTORS.map((it) => it * least);
  const files = sizes.map((it) => generated(shape, it));
  const results = PIPELINES.map((name) => {
    const command = (file) => [
      loopscope,
      "opt",
      file,
      "-p",
      special[name] ?? name,
      "-o",
      "ours.ll",
    ];
    return compare(files.map(command).map(onOneThread), 5);
  });
  const growth = (it) => ["ms", "mib"].map((key) => ratio(it.at(-1)[key], it[0][key])).join(", ");
  printRow(shape, whole(least), ...results.map(growth));
  panels.push({ title: shape, sizes, lines: results.map((it) => it.map(({ ms }) => ms)) });
}
writeFileSync(join(folder, "scaling.svg"), plot(panels, PIPELINES));

console.log();
printHeader("Loops peeled in one trace", "Peak memory");
for (const size of [1000, 10_000]) {
  const source = readFileSync(join(folder, generated("loops", size)), "utf8");
  const request = JSON.stringify({ api: 1, op: "trace", source, pipeline: "peel" });
  writeFileSync(join(folder, "request.json"), request);
  const [{ mib }] = compare([["sh", "-c", 'exec "$0" api <request.json', loopscope]], 1);
  printRow(whole(size), `${whole(mib)} MiB`);
}
