// Times a large log of clang's, from its opening until its first picture.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../web/tests/chromium.mjs";
import { startServer } from "../web/tests/server.mjs";
import { median, printHeader, printRow, whole } from "./support/measure.mjs";
import { folder, loopscope, root, sourcesOf } from "./support/programs.mjs";

const SIZE = 50_000_000;
const LOGS = [
  ["lvm.c", "luaV_execute", ["-print-after-all"]],
  ["ltable.c", undefined, ["-print-changed", "-print-module-scope"]],
];
const server = await startServer({ folder: root });
const browser = await chromium.launch(launchOptions);

function make(file, flags) {
  const path = join(folder, `${file}.log`);
  const options = ["-O2", "-g", "-S", "-o", "/dev/null", ...flags.flatMap((it) => ["-mllvm", it])];
  // The whole log would take gigabytes.
  const script = `clang-22 "$@" 2>&1 | head -c ${SIZE} >"$0"`;
  if (!existsSync(path))
    execFileSync("sh", ["-c", script, path, ...options, join(sourcesOf("lua"), file)]);
  return path;
}

function natively(path, name) {
  const source = readFileSync(path, "utf8");
  const input = JSON.stringify({ api: 1, op: "replay", source, function: name });
  const start = performance.now();
  const reply = execFileSync(loopscope, ["api"], { input, maxBuffer: 1 << 30 });
  return { ms: performance.now() - start, steps: JSON.parse(reply).steps.length };
}

/** Runs in the page: from the choice of a file, until the frame in which `selector` finds something. */
async function timeUntil(selector) {
  await new Promise((resolve) => addEventListener("change", resolve, true));
  const start = performance.now();
  while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}

async function inPage(path) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  await page.goto(server.url);
  await page.waitForSelector("main[aria-busy=false] .explanation h2");
  const timed = page.evaluate(timeUntil, "main[aria-busy=false] .replayed");
  await page.locator("input[type=file]").setInputFiles(path);
  const ms = await timed;
  await page.close();
  return ms;
}

printHeader("File of Lua", "Flags", "Size", "Steps", "`api`", "In the page");
for (const [file, name, flags] of LOGS) {
  const path = make(file, flags);
  const runs = [0, 1, 2].map(() => natively(path, name));
  const pages = [await inPage(path), await inPage(path), await inPage(path)];
  const times = [runs.map(({ ms }) => ms), pages].map((all) => `${whole(median(all))} ms`);
  const size = `${whole(statSync(path).size / 1e6)} MB`;
  printRow(`\`${file}\``, `\`${flags.join(" ")}\``, size, runs[0].steps, ...times);
}
await browser.close();
server.stop();
