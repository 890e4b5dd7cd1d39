// Times each gallery example from a key press to its new picture, and looks for leaks in 1,000 edits.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { importSource } from "../web/build/plugins.mjs";
import { launchOptions } from "../web/tests/chromium.mjs";
import { linkTo } from "../web/tests/playground.mjs";
import { startServer } from "../web/tests/server.mjs";
import { median, printHeader, printRow, whole } from "./support/measure.mjs";
import { root } from "./support/programs.mjs";

const { TOPICS } = await importSource("examples/index.ts");
const { spellPipeline } = await importSource("state/pipeline.ts");
const EXAMPLES = TOPICS.flatMap((it) => it.examples).filter((it) => it.language !== "log");
const [TIMED_EDITS, EDITS_PER_SAMPLE, SAMPLES] = [5, 250, 4];

/** Runs in the page. A new first line moves every instruction's line, so every block is drawn anew. */
function awaitPicture() {
  const line = () => document.querySelector(".after svg [data-line]")?.dataset.line;
  const old = line();
  let start;
  addEventListener("keydown", (event) => (start = event.timeStamp), { once: true, capture: true });
  globalThis.redrawn = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (line() === old) return;
      observer.disconnect();
      // A task that is queued in a frame runs after its paint.
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    observer.observe(document.body, { subtree: true, childList: true });
  });
}

async function edit(page, key = "Enter") {
  await page.evaluate(awaitPicture);
  await page.keyboard.press(key);
  return page.evaluate(() => globalThis.redrawn);
}

/** Runs in the page. Typed text would also fill Chromium's own undo stack, which holds on to nodes. */
function paste(text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true });
  document.activeElement.dispatchEvent(event);
}

/** Runs first in the worker. The browser's own measure leaves wasm's memory out. */
function exposeWasmMemory() {
  const instantiate = WebAssembly.instantiate;
  WebAssembly.instantiate = async (...words) => {
    const made = await instantiate(...words);
    globalThis.wasmMemory = made.exports.memory;
    return made;
  };
}

async function open({ work }) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(
    server.url + linkTo(work.source, { pipeline: spellPipeline(work.passes), detail: "full" }),
  );
  await page.locator(".after svg [data-line]").first().waitFor({ state: "attached" });
  const editor = page.getByRole("textbox", { name: /source$/ });
  if (!(await editor.isVisible()))
    await page.getByRole("button", { name: /^Edit (C|IR)$/ }).click();
  await editor.press("ControlOrMeta+Home");
  return page;
}

async function timeEdits() {
  const results = [];
  for (const example of EXAMPLES) {
    const [page, times] = [await open(example), []];
    while (times.length < TIMED_EDITS) {
      await page.waitForTimeout(300);
      times.push(await edit(page));
    }
    results.push({ title: example.title, ms: median(times) });
    await page.close();
  }
  const [slowest] = results.toSorted((a, b) => b.ms - a.ms);
  printHeader("Examples", "Median", "Slowest", "Within 100 ms");
  printRow(
    ...[results.length, `${whole(median(results.map((it) => it.ms)))} ms`],
    ...[`${whole(slowest.ms)} ms (${slowest.title})`, results.filter((it) => it.ms <= 100).length],
  );
}

async function lookForLeaks() {
  const page = await open(EXAMPLES[0]);
  const tools = await page.context().newCDPSession(page);
  printHeader("Edits", "Page and worker, kB", "Wasm, kB", "DOM nodes", "Listeners");
  for (let sample = 1; sample <= SAMPLES; sample++) {
    for (let done = 0; done < EDITS_PER_SAMPLE; done += 2) {
      await edit(page);
      // No two texts are the same, so no cache can hide a leak.
      await page.keyboard.press("Shift+ArrowUp");
      await page.evaluate(paste, `/* ${sample} ${done} */\n`);
      await page.keyboard.press("Shift+ArrowUp");
      await edit(page, "Backspace");
    }
    await tools.send("HeapProfiler.collectGarbage");
    const bytes = await page.evaluate(
      async () => (await performance.measureUserAgentSpecificMemory()).bytes,
    );
    const { nodes, jsEventListeners } = await tools.send("Memory.getDOMCounters");
    const wasm = await page.workers()[0].evaluate(() => globalThis.wasmMemory.buffer.byteLength);
    const figures = [sample * EDITS_PER_SAMPLE, bytes / 1000, wasm / 1000, nodes, jsEventListeners];
    printRow(...figures.map(whole));
  }
}

// Only a page that is isolated may measure its memory.
const headers = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};
const worker = readFileSync(join(root, "pkg/worker.js"), "utf8");
const pages = { "pkg/worker.js": `(${exposeWasmMemory})();${worker}` };
const server = await startServer({ folder: root, headers, pages });
const args = [...launchOptions.args, "--enable-blink-features=ForceEagerMeasureMemory"];
const browser = await chromium.launch({ ...launchOptions, args });
try {
  await timeEdits();
  console.log();
  await lookForLeaks();
} finally {
  await browser.close();
  server.stop();
}
