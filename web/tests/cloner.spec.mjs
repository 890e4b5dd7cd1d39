// The cloner by hand.
import { exampleSource, expect, native, test } from "./playground.mjs";

test("clicks and keys fill the sets, which survive a reload and then run", async ({
  app,
  page,
}) => {
  const spelling = page.locator(".spelling");
  const block = (name) => page.getByRole("checkbox", { name: `Block ${name}` });
  const edge = (name) => page.getByRole("button", { name });
  await app.button("Clone by hand").click();
  await block("entry").click();
  await expect(page.getByRole("status")).toContainText("no edge can lead to a copy of %entry");
  await block("loop").click();
  await edge("internal edge entry → loop").locator("circle").click();
  await expect(spelling).toHaveText("clone<blocks=entry+loop;original=entry:loop>");
  await block("entry").press("Space");
  await expect(spelling).toHaveText("clone<blocks=loop>");

  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(edge("incoming edge entry → loop: in incoming")).toBeFocused();
  const back = edge("internal edge loop → loop");
  for (const sets of [
    ";original=loop:loop",
    ";copy=loop:loop",
    ";original=loop:loop;copy=loop:loop",
    "",
    ";original=loop:loop",
    ";copy=loop:loop",
  ]) {
    await back.press("Space");
    await expect(spelling).toHaveText(`clone<blocks=loop;incoming=entry:loop${sets}>`);
  }
  await expect(app.button("peel")).toHaveAttribute("aria-pressed", "true");

  await page.reload();
  await app.button("Watch it run").click();
  await expect(app.heading).toContainText("Classify the edges");
  await page.reload();
  await app.expectStep(1);
  expect((await app.exported("LLVM IR")).toString()).toBe(
    native(
      ["opt", "-", "-p", "clone<blocks=loop;incoming=entry:loop;copy=loop:loop>"],
      exampleSource("sum"),
    ),
  );

  await app.button("Edit the sets").click();
  await app.button("unroll").click();
  await expect(spelling).toHaveText("clone<blocks=loop;original=loop:loop;copy=loop:loop>");
  await app.button("version").click();
  await page.getByLabel("The value to branch on").fill("%n");
  await expect(spelling).toHaveText("clone<blocks=loop;on=n>");
});
