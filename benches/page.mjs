// Times each step of peeling a loop in a 200-block function, from the press on Next until the new
// picture has been laid out and painted.
import { chromium } from "@playwright/test";
import { launchOptions } from "../web/tests/chromium.mjs";
import { branchyFunction } from "../web/tests/programs.mjs";
import { startServer } from "../web/tests/server.mjs";
import { median } from "./support/measure.mjs";
import { root } from "./support/programs.mjs";

const TARGET_MS = 50;
/** Each round has a fresh page and engine, so that no step was ever drawn before. */
const ROUNDS = Number(process.env.ROUNDS ?? 3);
const PROGRAMS = [
  ["17-block loop", branchyFunction({ around: 30, inside: 5 })],
  ["191-block loop", branchyFunction({ around: 1, inside: 63 })],
];

/** Runs in the page. The heading changes with the picture, and a task queued in a frame runs after its paint. */
function timePress(label) {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      observer.disconnect();
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now() - start);
        port2.postMessage(null);
      });
    });
    observer.observe(document.querySelector(".explanation"), {
      subtree: true,
      childList: true,
      characterData: true,
    });
    const start = performance.now();
    document.querySelector(`[aria-label="${label}"]`).click();
  });
}

/** Runs in the page. A reader lets one step's motion end and looks for a moment before pressing again. */
async function settle() {
  const drawing = () => document.querySelector(".after svg").innerHTML;
  let last;
  do {
    last = drawing();
    await new Promise((resolve) => setTimeout(resolve, 250));
  } while (last !== drawing() || document.getAnimations().length > 0);
}

/** Presses a button for as long as it works. Returns the time taken to reach each phase. */
async function walk(page, label) {
  const times = new Map();
  while (await page.getByLabel(label).isEnabled()) {
    await page.evaluate(settle);
    const time = await page.evaluate(timePress, label);
    times.set(await page.locator("[aria-current=step]").getAttribute("aria-label"), time);
  }
  return times;
}

async function round(browser, url, source, detail) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url);
  await page.getByLabel("Detail", { exact: true }).selectOption(detail);
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "branchy.ll", mimeType: "text/plain", buffer: Buffer.from(source) });
  await page.locator('.after [data-block="latch"]').waitFor({ state: "attached" });
  const next = await walk(page, "Next step");
  // The page fetches the next step ahead, so the way back shows what a step costs without that.
  const previous = await walk(page, "Previous step");
  await page.close();
  return { next, previous };
}

const summary = (times) => ({
  "median ms": Math.round(median(times)),
  "worst ms": Math.round(Math.max(...times)),
});

const server = await startServer({ folder: root });
const browser = await chromium.launch(launchOptions);
try {
  console.log(
    `Chromium ${browser.version()}, ${ROUNDS} rounds; the target is ${TARGET_MS} ms a step.`,
  );
  for (const [name, source] of PROGRAMS) {
    for (const detail of ["auto", "full"]) {
      const rounds = [];
      while (rounds.length < ROUNDS) rounds.push(await round(browser, server.url, source, detail));
      const rows = [...rounds[0].next.keys()].map((step) => [
        step,
        summary(rounds.map(({ next }) => next.get(step))),
      ]);
      rows.push(["all, by Next", summary(rounds.flatMap(({ next }) => [...next.values()]))]);
      rows.push([
        "all, by Previous",
        summary(rounds.flatMap(({ previous }) => [...previous.values()])),
      ]);
      console.log(`\n200 blocks, ${name}, detail ${detail}`);
      console.table(Object.fromEntries(rows));
    }
  }
} finally {
  await browser.close();
  server.stop();
}
