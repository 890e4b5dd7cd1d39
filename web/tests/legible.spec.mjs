// On every step the text can be read, and all that the step changes or names is in view.
import { readdirSync } from "node:fs";
import { Embed } from "./embeds.mjs";
import { faultsOf, GALLERY, TEXTBOOK } from "./legibility.mjs";
import { expect, linkTo, test } from "./playground.mjs";

test.use({ viewport: { width: 1366, height: 768 } });
test.describe.configure({ mode: "parallel", timeout: 300_000 });

const LAPTOP = { leastText: 11 };

async function faultsInPlayground(app, programs, demands) {
  const faults = [];
  for (const program of programs) {
    await app.visit(linkTo(program.source, { pipeline: program.pipeline }));
    faults.push(...(await faultsOf(app.page.getByRole("main"), program, demands)));
  }
  return faults;
}

test("the textbook loops on a laptop", async ({ app }) => {
  expect(TEXTBOOK.length).toBeGreaterThanOrEqual(10);
  expect(await faultsInPlayground(app, TEXTBOOK, LAPTOP)).toEqual([]);
});

test("the gallery on a laptop", async ({ app }) => {
  expect(GALLERY.length).toBeGreaterThan(60);
  expect(await faultsInPlayground(app, GALLERY, LAPTOP)).toEqual([]);
});

test("the textbook loops on a projector", async ({ app, page }) => {
  await page.keyboard.press("p");
  expect(await faultsInPlayground(app, TEXTBOOK, { leastText: 16 })).toEqual([]);
});

// There the text shrinks as far as it must for all of a step to be in view.
for (const [name, viewport, mayScroll] of [
  ["upright", { width: 390, height: 720 }, false],
  ["on its side", { width: 780, height: 360 }, true],
]) {
  test(`the textbook loops on a phone, ${name}`, async ({ app, page }) => {
    await page.setViewportSize(viewport);
    expect(await faultsInPlayground(app, TEXTBOOK, { leastText: 4, mayScroll })).toEqual([]);
  });
}

test("the lessons’ embeds on a laptop", async ({ unopened: { url }, page }) => {
  const lessons = readdirSync(new URL("../../target/pkg/lessons", import.meta.url));
  const faults = [];
  let count = 0;
  for (const lesson of lessons.filter((file) => file.endsWith(".html"))) {
    await page.goto(`${url}pkg/lessons/${lesson}`);
    for (const index of (await page.locator("loop-scope").all()).keys()) {
      const { element, body } = await new Embed(page, index).show();
      const program = await element.evaluate((it) => ({
        source: it.source,
        pipeline: it.getAttribute("pipeline") ?? "",
      }));
      faults.push(
        ...(await faultsOf(body, { title: `${lesson} ${index + 1}`, ...program }, LAPTOP)),
      );
      count++;
    }
  }
  expect(count).toBeGreaterThan(15);
  expect(faults).toEqual([]);
});
