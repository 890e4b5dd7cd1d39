// Dominators, SSA construction, tasks and worksheets.
import { readFileSync } from "node:fs";
import { expect, gallerySource, linkTo, test } from "./playground.mjs";

const [COLLATZ, SUM] = [gallerySource("collatz.c"), gallerySource("sum.c")];
const task = (page) => page.getByRole("region", { name: "Task" });

test("pointing at any block lays its dominators and its frontier over the graph", async ({
  app,
}) => {
  await app.visit(linkTo(COLLATZ, { pipeline: "lcssa", panel: "trees" }));
  await app.panel.locator('[data-name="if.then"]').first().hover();
  const marked = (role) =>
    app.after.locator(`.${role}`).evaluateAll((blocks) => blocks.map((it) => it.dataset.block));
  await expect.poll(() => marked("frontier")).toEqual(["if.end"]);
  expect(await marked("dominator")).toEqual(["entry", "while.cond", "while.body"]);
  await app.block("while.body").locator(".title").hover();
  await expect.poll(() => marked("frontier")).toEqual(["while.cond"]);
  expect(await marked("dominated")).toEqual(["if.then", "if.else", "if.end"]);
});

test("renaming shows its stacks, block by block", async ({ app, page }) => {
  await app.visit(linkTo(COLLATZ, { pipeline: "mem2reg", step: "place-phis" }));
  await expect(app.block("while.cond")).toContainText("= φ()");
  await app.button("Next step").click();
  await app.button("Go block by block").click();
  await expect(page.getByRole("region", { name: "Dominator tree" }).locator(".stack")).toHaveCount(
    2,
  );
});

test("a question about a trip count does not show its answer", async ({ app, page }) => {
  const fields = { pipeline: "unroll<count=2;runtime>", step: "count-trips", exercise: 1 };
  await app.visit(linkTo(SUM, fields));
  await expect(app.explanation).toContainText("How many whole iterations");
  await expect(page.locator("svg .fact")).toHaveCount(0);
});

test("a teacher sets a task, and a student solves it and saves the answer", async ({
  app,
  page,
}) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.visit(linkTo(SUM, { pipeline: "peel" }));
  await app.button("Share").click();
  await app.dialog.getByRole("button", { name: "Set a task" }).click();
  const bound = app.dialog.getByRole("textbox");
  await bound.fill("100%");
  await expect(app.dialog).toContainText("nothing to do");
  await bound.fill("60%");
  await app.dialog.getByRole("button", { name: "Copy task link" }).click();
  await expect(app.dialog.getByRole("status")).toHaveText("Done.");
  await page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await app.reload();

  await expect(task(page)).toContainText("at most 15 branches (now 25)");
  await expect(task(page)).toContainText("✗ It still has 25 branches");
  await expect(app.select("Transform")).toHaveValue("");
  await app.select("Transform").selectOption("unroll<count=N;runtime>");
  await expect(task(page)).toContainText("✓ It gives the same results");
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    app.button("Save my answer").click(),
  ]);
  expect(readFileSync(await saved.path(), "utf8")).toMatch(/^\/\/ pipeline: unroll<.*\nint sum/);
  await app.rewrite(SUM.replace("+=", "-="));
  await expect(task(page)).toContainText("it is different");
  await app.reload();
  await expect(task(page)).toContainText("it is different");
});

test("a task in an embed is marked as the reader types", async ({ unopened: { url }, page }) => {
  await page.goto(`${url}pkg/lessons/locality.html`);
  const embed = page.locator("loop-scope[goal]");
  await embed.scrollIntoViewIfNeeded();
  await expect(task(embed)).toContainText("✗ It still has");
  const source = gallerySource("product.c");
  const [i, j, k] = source.match(/for \(.*\)/g);
  const order = [i, k, j];
  await embed.getByRole("textbox").press("ControlOrMeta+A");
  await page.keyboard.insertText(source.replace(/for \(.*\)/g, () => order.shift()));
  await expect(task(embed)).toContainText("✓");
});

test("an exercise prints as a worksheet with a key", async ({ app, page }) => {
  await app.visit(linkTo(`// <b>x</b>\n${COLLATZ}`, { pipeline: "dominators" }));
  await page.evaluate(() => {
    globalThis.print = () => {};
  });
  await app.button("Share").click();
  await app.dialog.getByRole("button", { name: "Worksheet" }).click();
  const sheet = page.locator(".worksheet");
  await page.emulateMedia({ media: "print" });
  await expect(sheet.locator("figure")).toHaveCount(2);
  await expect(sheet.locator("pre")).toContainText("<b>x</b>");
  await expect(sheet.locator("section li").first()).toContainText("entry, while.body, while.cond");
  await expect(page.getByRole("main")).toBeHidden();
});
