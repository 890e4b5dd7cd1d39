// Times what the page has to run a program for: a transform's verdict, and its table of costs.
import { chromium } from "@playwright/test";
import { launchOptions } from "../web/tests/chromium.mjs";
import { TEXTBOOK } from "../web/tests/legibility.mjs";
import { linkTo } from "../web/tests/playground.mjs";
import { startServer } from "../web/tests/server.mjs";
import { median, printHeader, printRow, whole } from "./support/measure.mjs";
import { root } from "./support/programs.mjs";

const ROUNDS = 3;
const PRODUCT = `double A[64][64], B[64][64], C[64][64];
void f(void) {
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++)
      for (int k = 0; k < 64; k++) C[i][j] += A[i][k] * B[k][j];
}`;

const server = await startServer({ folder: root });
const browser = await chromium.launch(launchOptions);

/** Runs in the page: from the key that goes to the last step, until `selector` finds something. */
async function timeUntil(selector) {
  const start = performance.now();
  document.dispatchEvent(new KeyboardEvent("keydown", { key: "End" }));
  while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}

async function measure(source, pipeline, selector) {
  const times = [];
  while (times.length < ROUNDS) {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    await page.goto(server.url + linkTo(source, { pipeline }));
    await page.waitForSelector("main[aria-busy=false] .explanation h2");
    times.push(await page.evaluate(timeUntil, selector));
    await page.close();
  }
  return `${whole(median(times))} ms`;
}

printHeader("Program", "Answer", "Time");
for (const { title, source, pipeline } of TEXTBOOK)
  printRow(`\`${title}\``, "verdict", await measure(source, pipeline, ".finished .check"));
const tiled = await measure(PRODUCT, "tile<size=8;loop=for.cond>,payoff", ".earnings table");
printRow("a tiled product of 64 × 64", "misses", tiled);
await browser.close();
server.stop();
