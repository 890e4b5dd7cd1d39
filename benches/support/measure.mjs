// Times whole processes, and prints tables as Markdown.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folder, run } from "./programs.mjs";

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

export const onOneThread = (command) => ["taskset", "--cpu-list", "0", ...command];

export function timed(action) {
  const start = performance.now();
  action();
  return performance.now() - start;
}

function once(command) {
  const ms = timed(() => run("time", "--format=%M", "--output=memory.txt", ...command));
  return { ms, mib: readFileSync(join(folder, "memory.txt"), "utf8") / 1024 };
}

/** The median time and peak memory of each command. They take turns, so that all meet the same noise. */
export function compare(commands, rounds = 7) {
  const results = Array.from({ length: rounds }, () => commands.map(once));
  return commands.map((_, index) => ({
    ms: median(results.map((it) => it[index].ms)),
    mib: median(results.map((it) => it[index].mib)),
  }));
}

export const whole = (number) => Math.round(number).toLocaleString("en");
export const ratio = (a, b) => (a / b).toFixed(1);
export const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

export function printHeader(...cells) {
  printRow(...cells);
  console.log(`|${"---|".repeat(cells.length)}`);
}
