// The main flows in Firefox and WebKit. Each leaves its screenshots in target/playwright.
import { writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { firefox, webkit } from "./other-browsers.mjs";
import { startServer } from "./server.mjs";

/** Runs in the page, and in its first embed. Describes the first element that has the text or the label. */
function find([selector, text]) {
  const roots = [document, document.querySelector("loop-scope[pipeline]")?.shadowRoot ?? document];
  const element = roots
    .flatMap((root) => [...root.querySelectorAll(selector)])
    .find((it) => (it.getAttribute("aria-label") + it.textContent).includes(text));
  if (!element) return null;
  if (element.matches("button")) element.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2), width };
}

/** Runs in the page. What is wrong with the "after" graph. */
function flaws() {
  const view = document.querySelector(".after svg");
  const isWithin = (inner, outer) => {
    const [a, b] = [inner, outer].map((it) => it.getBoundingClientRect());
    return Math.max(b.left - a.left, a.right - b.right, b.top - a.top, a.bottom - b.bottom) < 2;
  };
  return [...view.querySelectorAll("[data-block]")].flatMap((block) => {
    const box = block.querySelector(".box");
    const scale = box.getBoundingClientRect().width / box.width.baseVal.value;
    const checks = {
      "is out of view": isWithin(box, view),
      "is too small": 12 * scale >= 11,
      "has text that sticks out": [...block.querySelectorAll(":scope > text")].every((text) =>
        isWithin(text, box),
      ),
    };
    return Object.keys(checks).flatMap((flaw) =>
      checks[flaw] ? [] : `${block.dataset.block} ${flaw}`,
    );
  });
}

/** Runs in the page. Keeps its errors, and what it would have saved. */
function watch() {
  globalThis.faults = [];
  addEventListener("error", ({ message }) => faults.push(message));
  addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));
  HTMLAnchorElement.prototype.click = async function () {
    const { type, size } = await (await fetch(this.href)).blob();
    globalThis.saved = size > 10_000 && type;
  };
}

function userOf(browser) {
  const sees = async (selector, text = "") => {
    let found;
    const look = async () => {
      found = await browser.evaluate(find, [selector, text]);
      return found?.width ?? 0;
    };
    await expect.poll(look, `${selector} with “${text}”`).toBeGreaterThan(0);
    return found;
  };
  const clicks = async (text, selector = "button") => {
    const { x, y } = await sees(selector, text);
    await browser.click(x, y);
  };
  const reads = async (picture) => {
    await sees("main[aria-busy=false]");
    await expect.poll(() => browser.evaluate(flaws)).toEqual([]);
    writeFileSync(test.info().outputPath(`${picture}.png`), await browser.screenshot());
  };
  return { sees, clicks, reads };
}

async function usePlayground(browser, url) {
  const { sees, clicks, reads } = userOf(browser);
  await browser.visit(url);
  await sees(".explanation", "Step 5 of 15");
  await browser.evaluate(watch);
  await reads("first");
  await clicks("Next step");
  await browser.press("ArrowRight");
  await sees(".explanation", "Step 7 of 15");
  await browser.press("End");
  await sees(".check", "no difference");

  await clicks("sum += a[i];", ".cm-line");
  await browser.press("End");
  for (const key of "sum++;") await browser.press(key);
  await sees(".after [data-block='for.end']", "+ 1");
  await sees(".code", "sum++");

  await clicks("Examples");
  await clicks("Matrix times vector");
  await sees(".timeline", "unroll-and-jam");
  await clicks("check dependences", ".ticks button");
  await sees(".order.reordered");
  await reads("exhibit");
  await browser.press("End");
  await sees(".after [data-name$='.jam1']");
  await reads("jammed");

  await clicks("Share");
  await clicks("Slide as PNG");
  await expect.poll(() => browser.evaluate(() => globalThis.saved)).toBe("image/png");
  await browser.press("Escape");
  await clicks("Run", ".menu button");
  await sees(".drawer .check", "no difference");
  expect(await browser.evaluate(() => globalThis.faults)).toEqual([]);

  await expect.poll(() => browser.evaluate(() => location.hash)).toContain("run=1");
  const link = await browser.evaluate(() => location.href);
  await browser.visit("about:blank");
  await browser.visit(link);
  await sees(".after [data-name$='.jam1']");
}

async function useLesson(browser, url) {
  const { sees, clicks } = userOf(browser);
  await browser.visit(`${url}pkg/lessons/peeling-and-unrolling.html`);
  await browser.evaluate(() => document.querySelector("loop-scope[pipeline]").scrollIntoView());
  await clicks("Next step");
  await browser.press("End");
  await sees(".after [data-block$='.peel1']");
  writeFileSync(test.info().outputPath("embed.png"), await browser.screenshot());
}

for (const [name, launch] of Object.entries({ Firefox: firefox, WebKit: webkit })) {
  test(`${name} steps, edits, runs, saves, opens a link and shows an embed`, async () => {
    test.slow();
    const [server, browser] = [await startServer(), await launch()];
    try {
      await usePlayground(browser, server.url);
      await useLesson(browser, server.url);
    } finally {
      await browser.close();
      server.stop();
    }
  });
}
