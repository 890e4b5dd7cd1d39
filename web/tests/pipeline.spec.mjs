// Choosing what to transform, and how.
import { exampleSource, expect, native, test } from "./playground.mjs";

test("the function, loop, transform and count can each be picked", async ({ app, page }) => {
  await app.openSource(exampleSource("sum") + exampleSource("nest"), "sum");
  await app.select("Function").selectOption("triangle");
  await expect(app.select("Loop")).toHaveValue("cell");
  await app.select("Loop").selectOption("row");
  await expect(app.explanation).toContainText("%row");
  await app.select("Transform").selectOption("unroll N");
  await expect(page.getByLabel("Count")).toHaveValue("2");
  await page.getByLabel("Count").fill("3");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("navigation")).toContainText("unroll 3 %row");
  await app.goToPhase("verify");
  await expect(app.block("row.unroll2")).toHaveCount(1);
});

test("the bar offers every form, and waits for a value where one is needed", async ({
  app,
  page,
}) => {
  const { passes } = JSON.parse(native(["api"], '{"api":1,"op":"passes"}\n'));
  const offered = app.select("Transform").locator("option");
  expect(await offered.evaluateAll((all) => all.map((it) => it.value))).toEqual(
    passes.flatMap(({ forms }) => forms.map(({ spelling }) => spelling)),
  );
  await app.select("Transform").selectOption("version on VALUE");
  await app.select("Value").fill("%n");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("navigation")).toContainText("version on n %loop");
  await app.select("Transform").selectOption("cleanup");
  await expect(app.explanation).toContainText("nothing to do");
  await expect(app.select("Loop")).toHaveCount(0);
  await app.select("Transform").selectOption("split N last");
  await expect(page.getByRole("navigation")).toContainText("split 1 last %loop");
});

test("a loop's dialog shows its facts, and what each form would do or why not", async ({ app }) => {
  await app.before.locator('[data-loop="loop"] > text').click();
  await expect(app.dialog).toContainText(
    "%i starts at 0 and steps by 1. The trip count is max(1, %n)",
  );
  await expect(app.offer("unroll full")).toContainText(/Refused.*run time/);
  await expect(app.offer("rotate")).toContainText("tested at its bottom already");
  await expect(app.offer("mem2reg")).toContainText("Nothing to do");
  await expect(app.offer("peel N")).toContainText("+8");
  await app.offer("version on VALUE").getByRole("combobox").fill("nope");
  await expect(app.offer("version on VALUE")).toContainText("no value nope");
  await app.offer("peel N").getByRole("spinbutton").fill("3");
  await expect(app.offer("peel N")).toContainText("+24");
  await app.page.keyboard.press("Enter");
  await app.goToPhase("clone blocks");
  await expect(app.block("loop.peel3")).toHaveCount(1);

  // A pass can still be added when no loop is left.
  await app.openExample("Unroll fully");
  await expect(app.select("Function")).toHaveValue("horner");
  await app.button("Add a pass").click();
  await expect(app.dialog).toContainText("There is no loop");
  await app.button("cleanup").click();
  await expect(app.heading).toContainText("Fold");
});

test("passes chain, the timeline groups them, and undo takes them back", async ({ app, page }) => {
  const timeline = page.getByRole("navigation", { name: "Timeline" });
  await expect(app.button("Undo")).toBeDisabled();
  await app.after.locator('[data-loop="loop"] text').click();
  await app.button("unroll N").click();
  await expect(app.heading).toContainText("Step 12 of 22");
  expect((await app.exported("LLVM IR")).toString()).toBe(
    native(
      ["opt", "-", "-p", "peel<count=1>,unroll<count=2>", "--loop", "loop"],
      exampleSource("sum"),
    ),
  );
  await timeline.getByRole("button", { name: "peel 1 %loop" }).click();
  await expect(app.heading).toContainText("Step 1 of 22");

  await app.openExample("Two exits");
  await expect(app.block("while.cond")).toBeVisible();
  await app.button("Undo").click();
  await expect(app.heading).toContainText("of 22");
  await app.button("Undo").click();
  await expect(app.heading).toContainText("Step 1 of 11");
  await expect(app.button("Undo")).toBeDisabled();
});
