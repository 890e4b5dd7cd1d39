// Choosing what to transform, and how.
import { exampleSource, expect, native, test } from "./playground.mjs";

test("the function, loop, transform and count can each be picked", async ({ app, page }) => {
  await app.openSource(exampleSource("sum") + exampleSource("nest"), "sum");
  await app.select("Function").selectOption("triangle");
  await expect(app.select("Loop")).toHaveValue("cell");
  await app.select("Loop").selectOption("row");
  await expect(app.explanation).toContainText("%row");
  await app.select("Transform").selectOption("unroll");
  await expect(page.getByLabel("Count")).toHaveValue("2");
  await page.getByLabel("Count").fill("3");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("navigation")).toContainText("unroll<count=3> %row");
  await app.goToPhase("verify");
  await expect(app.block("row.unroll2")).toHaveCount(1);
});

test("clicking a loop shows what applies to it, and why the rest does not", async ({ app }) => {
  await app.openExample("A refusal");
  await expect(app.heading).toContainText("cannot be copied");
  await app.before.locator('[data-loop="loop"] text').click();
  await expect(app.dialog.locator(".unavailable", { hasText: "peel" })).toContainText(
    /Refused.*noduplicate/,
  );
  await expect(app.dialog.locator(".unavailable", { hasText: "lcssa" })).toContainText(
    "Nothing to do",
  );
  await expect(app.dialog.locator(".cards > button")).toHaveCount(0);
});

test("passes chain, the timeline groups them, and undo takes them back", async ({ app, page }) => {
  const timeline = page.getByRole("navigation", { name: "Timeline" });
  await expect(app.button("Undo")).toBeDisabled();
  await app.after.locator('[data-loop="loop"] text').click();
  await app.dialog.getByRole("button", { name: /^unroll / }).click();
  await expect(app.heading).toContainText("Step 12 of 22");
  expect((await app.exported("LLVM IR")).toString()).toBe(
    native(
      ["opt", "-", "-p", "peel<count=1>,unroll<count=2>", "--loop", "loop"],
      exampleSource("sum"),
    ),
  );
  await timeline.getByRole("button", { name: "peel<count=1> %loop" }).click();
  await expect(app.heading).toContainText("Step 1 of 22");

  await app.openExample("Two exits");
  await expect(app.block("scan")).toBeVisible();
  await app.button("Undo").click();
  await expect(app.heading).toContainText("of 22");
  await app.button("Undo").click();
  await expect(app.heading).toContainText("Step 1 of 11");
  await expect(app.button("Undo")).toBeDisabled();
});
