// C: its source beside the graphs, its lines, and the steps that lower it.
import { expect, gallerySource, linkTo, native, test } from "./playground.mjs";

const SUM = gallerySource("sum.c");
const line = (app, number) => app.editor.locator(`[data-line="${number}"]`);
/** Each band stands just before its instruction. */
const litIn = (graph) => graph.locator(".pointed-line + text");

test("the page opens on C and on the transform's own work", async ({ unopened: app, page }) => {
  await app.visit("");
  await expect(app.heading).toContainText("Step 5 of 15 Check");
  await expect(app.editor).toContainText("sum += a[i];");
  await expect(app.panel).toBeHidden();
  for (const side of [app.before, app.after]) {
    await expect(app.block("for.end", side)).toBeInViewport();
    await expect(side).not.toContainText("int sum");
  }
  await app.goToPhase("lower");
  await expect(app.before).toContainText("int sum");

  await page.reload();
  await app.expectStep(1);
  await expect(app.button("lower")).toHaveAttribute("aria-current", "step");

  for (const _ of ["once", "and while it is on show"]) {
    await app.openExample("Peel a sum");
    await app.expectStep(5);
    await app.goToPhase("clone blocks");
  }
});

test("a line lights its instructions and their copies, and an instruction its line", async ({
  unopened: app,
  page,
}) => {
  await app.visit("");
  await app.goToPhase("verify");
  await line(app, 4).hover();
  await expect(litIn(app.before)).toHaveText(["sum1 = sum + a[i]"]);
  await expect(litIn(app.after)).toHaveCount(2);
  await expect(litIn(app.block("for.body.peel1"))).toHaveCount(1);

  await app.after.locator('.def[data-name="i.next.peel1"]').hover();
  await expect(app.editor.locator(".pointed-line")).toContainText("for (");
  await app.heading.hover();
  await expect(page.locator(".pointed-line")).toHaveCount(0);

  await line(app, 4).click();
  await page.keyboard.press("ArrowDown");
  await expect(litIn(app.after)).toHaveText([/^ret/]);
});

test("a loop is picked by its line, in a link, the menu or the gutter", async ({
  unopened: app,
  page,
}) => {
  await app.visit(linkTo(gallerySource("nest.c") + SUM, { pipeline: "peel<count=1;loop=line:4>" }));
  await expect(app.select("Loop").locator("option")).toHaveText([/line 4/, /line 5/, "every loop"]);
  await expect(app.select("Loop")).toHaveValue("for.cond");
  await expect(app.alert).toHaveCount(0);
  await page.getByTitle("Transform the loop on line 10").click();
  await expect(app.dialog).toHaveAccessibleName(/^The loop on line 10/);
  await app.button("unroll N").click();
  await expect(app.select("Function")).toHaveValue("sum");
  await expect(page.getByRole("navigation")).toContainText("unroll 2 %for.cond");
});

test("pasted C is saved as IR, run, and checked against an edited result", async ({
  app,
  page,
}) => {
  const source = gallerySource("cube.c");
  await app.paste(source);
  await expect(app.editor).toHaveAccessibleName("C source");
  await expect(app.heading).toContainText("Check");
  const output = (await app.exported("LLVM IR")).toString();
  expect(output).toBe(native(["opt", "-", "-p", "peel<count=1>"], source));

  await app.button("Run").click();
  await page.getByRole("textbox", { name: "i32 %x" }).fill("3");
  await expect(page.getByRole("row", { name: /^Outcome/ }).getByRole("cell")).toHaveText([
    "returns 27",
    "returns 27",
  ]);
  await expect(app.before).toBeVisible();
  await app.button("Edit the result by hand").click();
  await page.getByRole("textbox", { name: "IR result" }).press("ControlOrMeta+A");
  await app.paste(output.replace("mul nsw", "add nsw"));
  await expect(page.locator(".check")).toContainText("✗ different");
});

test("a slip in the text is underlined, and one in a link is not", async ({ unopened: app }) => {
  const underlined = app.editor.locator(".cm-lintRange-error");
  for (const [fields, nearest] of [
    [{ pipeline: "pel" }, "peel"],
    [{ pipeline: "peel", function: "sun" }, "sum"],
    [{ pipeline: "peel<loop=for.cnd>" }, "for.cond"],
    [{ pipeline: "peel<loop=line:1>" }, "line:3"],
  ]) {
    await app.visit(linkTo(SUM, fields));
    await expect(app.alert).toContainText(`did you mean ${nearest}?`);
    await expect(app.editor).toBeVisible();
    await expect(underlined).toHaveCount(0);
  }
  await app.drop(SUM.replace("return sum", "return summ"), "sum.c");
  await expect(app.alert).toContainText(/Line 5, column 10.*did you mean sum\?/);
  await expect(underlined).toHaveText("summ");
});
