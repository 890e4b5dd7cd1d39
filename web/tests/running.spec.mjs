import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./playground.mjs";

const row = (page, name) =>
  page.getByRole("row", { name: new RegExp(`^${name}`) }).getByRole("cell");

const setArgument = (page, name, word) => page.getByRole("textbox", { name }).fill(word);

test("a finished transform shows the check's verdict, and a refusal does not", async ({
  app,
  page,
}) => {
  await expect(page.locator(".finished")).toHaveCount(0);
  await app.goToPhase("verify");
  await expect(page.locator(".finished")).toContainText(/✓ no difference on \d+ inputs/);
  await app.openExample("A refusal");
  await expect(app.heading).toContainText("cannot be copied");
  await expect(page.locator(".finished")).toHaveCount(0);
});

test("both programs play side by side, with values, phi edges and counts", async ({
  app,
  page,
}) => {
  await app.button("Run").click();
  await setArgument(page, "ptr %a", "[10,20,30]");
  await expect(row(page, "Outcome")).toHaveText(["returns 90", "returns 90"]);
  await setArgument(page, "i64 %n", "3");
  await expect(row(page, "Outcome")).toHaveText(["returns 60", "returns 60"]);
  await expect(row(page, "Code size")).toHaveText(["8", "14"]);
  await expect(row(page, "Loads")).toHaveText(["3", "3"]);

  await app.button("Next block").click();
  await page.keyboard.press("ArrowRight");
  const [before, after] = [0, 1].map((side) => page.locator(".live > div").nth(side));
  await expect(before).toContainText("%acc = 10 from %loop");
  await expect(after).toContainText("%acc = 10 from %loop.peel1");
  await expect(app.after.locator(".here, .taken")).toHaveCount(2);

  await page.keyboard.press("End");
  await expect(app.before.locator(".block-count")).toHaveText(["1×", "3×", "1×"]);
  await expect(app.after.locator(".block-count")).toHaveText(["1×", "1×", "2×", "1×"]);
  await expect(app.before.locator(".edge-count")).toHaveText(["1", "2", "1"]);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await app.button("Play").click();
  await expect(before).toContainText("%acc = 0 from %entry");
});

test("a bad argument and undefined behaviour are explained", async ({ app, page }) => {
  await app.button("Run").click();
  await setArgument(page, "i64 %n", "many");
  await expect(app.alert).toContainText("many is not a number");
  await app.button("Use example arguments").click();
  await expect(app.alert).toHaveCount(0);
  await setArgument(page, "ptr %a", "null");
  await expect(row(page, "Outcome").first()).toContainText("null pointer (line 14)");
});

test("an edited result is verified, checked, and survives a reload", async ({ app, page }) => {
  const output = (await app.exported("LLVM IR")).toString();
  await app.button("Run").click();
  await app.button("Edit the result by hand").click();
  const editor = page.getByRole("textbox", { name: "IR result" });
  const replaceWith = async (text) => {
    await editor.click();
    await page.keyboard.press("ControlOrMeta+A");
    await app.paste(text);
  };

  await replaceWith(output.replace("ret i32 %total.lcssa", "ret i32 %total"));
  await expect(app.alert).toContainText(/Line \d+, column 3: .*does not dominate/);

  await replaceWith(output.replace("[ %total.peel1, %loop.peel1 ]", "[ 0, %loop.peel1 ]"));
  await expect(page.locator(".check")).toContainText("✗ different");
  await app.button("Run this input").click();
  await expect(page.getByRole("textbox", { name: "i64 %n" })).toHaveValue("2");
  await app.settled();
  const outcomes = await row(page, "Outcome").allTextContents();
  expect(outcomes[0]).not.toBe(outcomes[1]);

  await page.reload();
  await expect(row(page, "Outcome")).toHaveText(outcomes);
  await app.button("Discard my edits").click();
  await expect(page.locator(".check")).toContainText("✓ no difference");
});
