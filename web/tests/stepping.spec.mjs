// Moving through the steps.
import { expect, test } from "./playground.mjs";

test("buttons, keys, the timeline and the slider all move between steps", async ({ app, page }) => {
  await app.button("Next step").click();
  await app.expectStep(2);
  await app.button("Previous step").click();
  await app.expectStep(1);
  for (const [key, step] of [
    ["End", 11],
    ["ArrowRight", 11],
    ["ArrowLeft", 10],
    ["PageUp", 9],
    ["Home", 1],
    ["PageDown", 2],
    ["ArrowRight", 3],
  ]) {
    await page.keyboard.press(key);
    await app.expectStep(step);
  }
  await app.goToPhase("clone blocks");
  await expect(app.block("loop.peel1")).toBeVisible();
  await page.getByRole("slider").fill("1");
  await app.expectStep(2);
  await expect(app.block("loop.peel1")).toHaveCount(0);
  await page.keyboard.press("ArrowRight");
  await app.expectStep(3);
});

test("Play goes on by itself, pauses, and stops at the end", async ({ unopened: app, page }) => {
  await page.clock.install();
  await app.visit();
  await page.clock.pauseAt(Date.now() + 600_000);
  await app.button("Play").click();
  await app.expectStep(2);
  await page.clock.runFor(4000);
  await app.expectStep(3);
  await app.button("Pause").click();
  await page.clock.runFor(10_000);
  await app.button("Next step").click();
  await app.expectStep(4);
  await app.button("Play").click();
  await page.clock.runFor(60_000);
  await app.expectStep(11);
  await expect(app.button("Play")).toBeVisible();
});

test("remapping opens edge by edge", async ({ app }) => {
  await app.goToPhase("remap edges");
  await app.button("Go edge by edge").click();
  await expect(app.heading).toContainText("· 1 of 2");
  await expect(app.edge("entry", "loop.peel1")).toHaveClass(/changed/);
  await expect(app.edge("loop.peel1", "loop")).toHaveCount(0);
  await app.button("Next step").click();
  await expect(app.edge("loop.peel1", "loop")).toHaveClass(/changed/);
  await expect(app.edge("entry", "loop.peel1")).not.toHaveClass(/changed/);
  await app.button("Next step").click();
  await app.expectStep(8);
});

test("phi repair opens phi by phi", async ({ app, page }) => {
  await app.goToPhase("resolve phis");
  await app.button("Go phi by phi").click();
  await expect(app.heading).toContainText("· 1 of");
  await expect(app.block("done")).toContainText("%total.peel1");
  await expect(app.block("loop")).not.toContainText("%next.peel1");
  await page.keyboard.press("ArrowRight");
  await expect(app.block("loop")).toContainText("%next.peel1");
  await expect(app.block("loop")).not.toContainText("%total.peel1");
  await page.keyboard.press("ArrowRight");
  await expect(app.block("loop")).toContainText("%total.peel1");
  await page.keyboard.press("o");
  await expect(app.heading).not.toContainText("·");
});

test("the timeline has a few named chapters, and none is clipped", async ({ app, page }) => {
  await expect(page.locator(".caption")).toHaveText(["Check and prepare", "Clone", "Result"]);
  await app.openExample("From clang -O0");
  await app.goToPhase("place phis");
  await expect(app.heading).toContainText("preparation");
  await app.goToPhase("count trips");
  await expect(app.heading).not.toContainText("preparation");
  const clipped = await page
    .locator(".chapters, .caption")
    .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).length);
  expect(clipped).toBe(0);
});
