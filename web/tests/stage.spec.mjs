// How the page shares out its room, and what it gives to a lecture.
import { strFromU8, unzipSync } from "fflate";
import { TEXTBOOK } from "./legibility.mjs";
import { expect, linkTo, test } from "./playground.mjs";

test.use({ viewport: { width: 1366, height: 768 } });

function textbook(name) {
  const { source, pipeline } = TEXTBOOK.find(({ title }) => title === name);
  return linkTo(source, { pipeline });
}

const widthOf = async (locator) => (await locator.boundingBox()).width;

test("Before makes way for a wide result, and comes back beside it or as an inset", async ({
  unopened: app,
}) => {
  await app.visit(textbook("sum.c"));
  await expect(app.before).toBeVisible();
  await app.goToEnd();
  await expect(app.before).toBeHidden();
  const whole = await widthOf(app.after);

  await app.button("Show before").click();
  await expect(app.block("for.body", app.before)).toBeInViewport({ ratio: 1 });
  expect(await widthOf(app.after)).toBeLessThan(0.7 * whole);
  await app.button("As an inset").click();
  await expect.poll(() => widthOf(app.after)).toBe(whole);
  await expect(app.block("for.body", app.before)).toBeInViewport({ ratio: 1 });
  await app.button("Hide before").click();
  await expect(app.before).toBeHidden();
});

test("panes are resized by the pointer and by keys, and the picture is fitted anew", async ({
  unopened: app,
  page,
}) => {
  await app.visit(textbook("sum.c"));
  await app.goToEnd();
  const source = page.getByRole("region", { name: "Source" });
  const splitter = page.getByRole("separator", { name: "Width of the source" });
  await page.mouse.move((await splitter.boundingBox()).x, 300);
  await page.mouse.down();
  await page.mouse.move(560, 300);
  await page.mouse.up();
  expect(await widthOf(source)).toBeCloseTo(560, -1);
  await splitter.press("ArrowRight");
  expect(await widthOf(source)).toBeCloseTo(584, -1);
  await expect(app.heading).toContainText("Verify");
  await app.settled();
  for (const name of ["entry", "for.body.unroll3", "for.end"])
    await expect(app.block(name)).toBeInViewport({ ratio: 1 });

  await app.button("Hide the C").click();
  await expect(page.getByRole("region", { name: "Result as C" })).toBeHidden();
  await app.button("Show the result as C").click();
  await expect(page.getByRole("region", { name: "Result as C" })).toContainText("i += 4");
});

test("a block that leaves lines out opens on a click, for this step", async ({
  unopened: app,
  page,
}) => {
  await app.visit(textbook("matmul.c"));
  await app.goToEnd();
  await page.keyboard.press("p");
  const header = app.block("for.cond");
  await expect(header).toHaveText(/^for\.cond …/);
  await header.click();
  await expect(header).toContainText("i = φ(0");
  await header.click();
  await expect(header).not.toContainText("φ");
});

test("no control moves to another row, or is hidden or covered", async ({ app, page }) => {
  const top = async () => (await app.after.boundingBox()).y;
  const first = await top();
  await app.openExample("Unswitch a branch");
  await app.addPass("unroll N");
  await app.addPass("cleanup");
  expect(await top()).toBe(first);
  await expect(app.button("Redo")).toBeInViewport({ ratio: 1 });
  await app.openPanel("Diff");
  await app.button("Zoom in").click();
  await expect(page.getByRole("list", { name: "Key" })).toContainText("back edge");
});

test("P presents one graph with its sentence, and Escape leaves", async ({ app, page }) => {
  await page.keyboard.press("p");
  await expect(app.button("Examples")).toBeHidden();
  await expect(app.before).toBeHidden();
  await page.keyboard.press("PageDown");
  await app.expectStep(2);
  expect(await widthOf(app.after)).toBe(1366);
  await page.keyboard.press("Escape");
  await expect(app.before).toBeVisible();
  expect(await page.evaluate(() => document.fullscreenElement)).toBeNull();
});

test("Share saves a slide, an exhibit, and all steps as slides", async ({ unopened: app }) => {
  await app.visit(textbook("matvec.c"));
  await app.goToPhase("check dependences");
  expect(String(await app.exported("Exhibit"))).toMatch(/^<svg.*Jammed by 2/s);
  await app.goToEnd();
  const slide = String(await app.exported("Slide as SVG"));
  expect(slide).toMatch(/width="1280" height="720".*>Before<.*>After<.*for\.body2\.jam1/s);
  const png = await app.exported("Slide as PNG");
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([2560, 1440]);
  const slides = unzipSync(await app.exported("All slides"));
  expect(Object.keys(slides)).toHaveLength(21);
  expect(strFromU8(slides["21-verify.svg"])).toBe(slide);
});

test("a whole trace prints as one page for each step", async ({ app, page }) => {
  await page.evaluate(() => {
    globalThis.print = () => {};
  });
  await app.button("Share").click();
  await app.dialog.getByRole("button", { name: /^PDF/ }).click();
  await expect(page.locator(".deck img")).toHaveCount(11);
  const pdf = (await page.pdf({ preferCSSPageSize: true })).toString("latin1");
  expect(pdf.match(/\/MediaBox \[[^\]]*\]/g)).toEqual(Array(11).fill("/MediaBox [0 0 960 540]"));
  await expect(page.locator(".deck")).toHaveCount(0);
});

test("a phone shows one side at a time, and nothing overflows", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 720 });
  await expect(app.before).toBeHidden();
  expect((await app.after.boundingBox()).height).toBeGreaterThan(400);
  await app.button("Show before").click();
  await expect(app.block("loop", app.before)).toBeInViewport({ ratio: 1 });
  await app.button("Show after").click();
  await app.button("Details").click();
  await expect(app.panel).toBeInViewport();
  await app.button("Edit IR").click();
  await expect(app.editor).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expect(app.button("Next step")).toBeInViewport({ ratio: 1 });
});
