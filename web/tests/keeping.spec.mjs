// No work is lost: to another program, to Undo, to an edit or to a reload.
import { expect, gallerySource, linkTo, test } from "./playground.mjs";

const MINE = `int mine(int *a, int n) {
  int most = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > most) most = a[i];
  return most;
}`;
const SUM = gallerySource("sum.c");
const passesOf = (page) => page.locator(".pass button");
const outcomes = (page) => page.getByRole("row", { name: /^Outcome/ }).getByRole("cell");

test.beforeEach(({ unopened }) => unopened.visit(""));

test("Back returns to a pasted program and its passes, and Open lists it", async ({
  unopened: app,
  page,
}) => {
  await app.pasteProgram(MINE);
  await app.addPass("unroll N");
  await app.addPass("cleanup");
  await app.openExample("Two exits");
  await page.goBack();
  await expect(passesOf(page)).toHaveText([/peel 1/, /unroll 2/, /cleanup/]);
  expect(await app.source()).toBe(MINE);
  await page.goForward();
  await expect(app.block("while.cond")).toBeVisible();

  await page.goto("about:blank");
  await app.visit("");
  await app.button("Open").click();
  await app.dialog.getByRole("button", { name: /^mine .*peel 1, unroll 2, cleanup/ }).click();
  await expect(app.select("Function")).toHaveValue("mine");
});

test("one history holds typing, passes and examples, in both directions and past a reload", async ({
  unopened: app,
  page,
}) => {
  await app.editor.press("ControlOrMeta+Z");
  expect(await app.source()).toBe(SUM);
  await app.typeAfter("sum = 0", "/");
  await app.editor.press("Backspace");
  await app.rewrite(MINE);
  await app.select("Transform").selectOption("unroll N");
  await app.openExample("Two exits");
  await app.reload();

  await app.button("Undo").click();
  await expect(passesOf(page)).toHaveText([/unroll 2/]);
  expect(await app.source()).toBe(MINE);
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(passesOf(page)).toHaveText([/peel 1/]);
  expect(await app.source()).toBe(MINE);
  await app.editor.press("ControlOrMeta+Z");
  await expect(app.select("Function")).toHaveValue("sum");
  await app.editor.press("ControlOrMeta+Shift+Z");
  await expect(app.select("Function")).toHaveValue("mine");
  await app.button("Redo").click();
  await expect(passesOf(page)).toHaveText([/unroll 2/]);
});

test("a paste opens a program under all the passes, or a link, and nothing else", async ({
  unopened: app,
  page,
}) => {
  await app.addPass("unroll N");
  await app.paste("Remember to buy milk.");
  await expect(app.alert).toContainText("neither a program nor a link");
  expect(await app.source()).toBe(SUM);
  await app.pasteProgram(MINE);
  await expect(passesOf(page)).toHaveText([/peel 1/, /unroll 2/]);
  await app.paste(
    `https://example.org/loopscope/${linkTo(gallerySource("cube.c"), { pipeline: "rotate" })}\n`,
  );
  await expect(app.select("Function")).toHaveValue("cube");
  await expect(app.select("Transform")).toHaveValue("rotate");
});

test("a pass follows its loop through edits, and says when that is gone", async ({
  unopened: app,
  page,
}) => {
  await app.addPass("unroll N");
  await app.goToPhase("remap edges");
  const title = await app.heading.textContent();
  await app.typeAfter("sum = 0", "\nfor (int i = 0; i < n; i++) a[i] = i;");
  await expect(passesOf(page)).toHaveText(["peel 1 %for.cond2", "unroll 2 %for.cond2"]);
  await expect(app.heading).toContainText(title.replace(/^Step \d+ of \d+/, ""));

  const source = await app.source();
  const asWhile = source.replace(
    /for \(\w+ i[^\n]*\n.*a\[i\];/,
    "long i = 0;\n  while (i < n) sum += a[i++];",
  );
  await app.rewrite(asWhile);
  await expect(passesOf(page)).toHaveText(["peel 1 %while.cond", "unroll 2 %while.cond"]);

  await app.rewrite(asWhile.replace("while", "if"));
  await expect(app.alert).toContainText("peel 1 and unroll 2 are left out: their loop is gone");
  await expect(app.after.locator("[data-block*=peel]")).toHaveCount(0);
  await app.reload();
  await expect(app.alert).toContainText("their loop is gone");
  await app.rewrite(asWhile);
  await expect(passesOf(page)).toHaveText(["peel 1 %while.cond", "unroll 2 %while.cond"]);
  await expect(app.heading).toContainText(title.replace(/^Step \d+ of \d+/, ""));
});

test("the blocks of a clone follow an edit too", async ({ unopened: app, page }) => {
  await app.visit(
    linkTo(MINE, { pipeline: "clone<blocks=if.then;incoming=for.body:if.then>", step: "last" }),
  );
  await expect(app.block("if.then.copy1")).toHaveCount(1);
  await app.typeAfter("most = 0", " if (n > 9) n = 9;");
  await expect(app.block("if.then2.copy1")).toHaveCount(1);
  await app.button("Edit the sets").click();
  await app.typeAfter("most = 0", " if (n < 2) return 7;");
  await expect(page.locator(".spelling")).toContainText("blocks=if.then3;");
});

test("mending an error returns to the same step, even after a reload", async ({
  unopened: app,
}) => {
  await app.goToPhase("remap edges");
  const heading = await app.heading.textContent();
  await app.typeAfter("sum = 0", "@");
  await app.reload();
  await expect(app.alert).toContainText("Line 2");
  await app.rewrite(SUM);
  await expect(app.heading).toHaveText(heading);
});

test("an edited result outlasts another count, and is set aside for another source", async ({
  unopened: app,
  page,
}) => {
  const output = (await app.exported("LLVM IR")).toString();
  const edited = output.replaceAll("add nsw i32 %sum", "sub nsw i32 %sum");
  await app.button("Run").click();
  await app.button("Edit the result by hand").click();
  const editor = page.getByRole("textbox", { name: "IR result" });
  await editor.press("ControlOrMeta+A");
  await app.paste(edited);
  await expect(page.locator(".check")).toContainText("✗ different");
  await page.getByLabel("Count").fill("2");
  await page.keyboard.press("Enter");
  await expect(page.locator(".edited")).toContainText("your edited result of peel 1");
  expect((await app.exported("LLVM IR")).toString()).toBe(edited);

  await app.button("Edit C").click();
  await app.rewrite(SUM.replace("sum = 0", "sum = 7"));
  await expect(page.locator(".edited")).toContainText("set aside");
  await expect(page.locator(".check")).toContainText("✓ no difference");
  expect((await app.exported("LLVM IR")).toString()).not.toBe(edited);
  await app.reload();
  await app.button("Go back to it").click();
  await expect(page.locator(".check")).toContainText("✗ different");
});

test("arguments outlast a slip in one of them, and a new parameter", async ({
  unopened: app,
  page,
}) => {
  const field = (name) => page.getByRole("textbox", { name: new RegExp(`%${name}$`) });
  await app.button("Run").click();
  await field("a").fill("[10,20]");
  await field("n").fill("3x");
  await expect(app.alert).toContainText("3x");
  await app.reload();
  await expect(field("a")).toHaveValue("[10,20]");
  await field("n").fill("3");
  await expect(outcomes(page)).toHaveText(["returns 40", "returns 40"]);

  await app.button("Edit C").click();
  await app.rewrite(SUM.replace("(int *a", "(int unused, int *a"));
  await expect(field("unused")).toBeVisible();
  await expect(field("n")).toHaveValue("3");
  await expect(outcomes(page)).toHaveText(["returns 40", "returns 40"]);
});

test("a counterexample leaves a shader all its inputs", async ({ unopened: app, page }) => {
  await app.openExample("Unswitch on a uniform", "SPIR-V shaders");
  const output = (await app.exported("SPIR-V assembly")).toString();
  await app.button("Run").click();
  await app.button("Edit the result by hand").click();
  await app.settled();
  const labels = await page.locator(".arguments code").allTextContents();
  expect(labels.length).toBeGreaterThan(1);
  await page.getByRole("textbox", { name: "IR result" }).press("ControlOrMeta+A");
  await app.paste(output.replace(/^ *OpStore .*\n/gm, ""));
  await app.button("Run this input").click();
  await app.settled();
  await expect(page.locator(".arguments code")).toHaveText(labels);
  await expect(app.alert).toHaveCount(0);
});

test("a program that is deleted key by key is still listed under Open", async ({
  unopened: app,
  page,
}) => {
  const short = "int f(int n) { while (n) n--; return n; }";
  await app.pasteProgram(short);
  await app.editor.press("ControlOrMeta+End");
  for (let left = short.length; left > 1; left--) await page.keyboard.press("Backspace");
  await app.button("Open").click();
  await expect(app.dialog.locator(".recent code", { hasText: short })).toHaveCount(1);
});

test("a program is kept in storage that is full, and beside damaged entries", async ({
  unopened: app,
  page,
}) => {
  const old = linkTo(`// ${Array.from({ length: 900 }, (_, at) => at * at)}\n${SUM}`, {});
  await page.evaluate((link) => {
    localStorage["loopscope-program-v1:old"] = JSON.stringify({ time: 1, link });
    localStorage["loopscope-program-v1:cut"] = '{"time": 2, "li';
    localStorage["loopscope-program-v1:bad"] = '{"time": 3, "link": "v=2&source=!"}';
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage[`other-${size}`] = "x".repeat(size);
      } catch {}
    }
  }, old.slice(1));
  await app.pasteProgram(MINE);
  await app.button("Open").click();
  await expect(app.dialog.locator(".recent code", { hasText: "int mine(" })).toHaveCount(1);
});

test("Undo still works after a visit to another site", async ({ unopened: app, page }) => {
  await app.pasteProgram(MINE);
  await app.select("Transform").selectOption("unroll N");
  await expect(passesOf(page)).toHaveText([/unroll 2/]);
  await page.goto("about:blank");
  await page.goBack();
  await expect(passesOf(page)).toHaveText([/unroll 2/]);
  await app.button("Undo").click();
  await expect(passesOf(page)).toHaveText([/peel 1/]);
});

test("prose that mentions a loop opens nothing", async ({ unopened: app, page }) => {
  await app.paste("Wait for (a while), then try again");
  await expect(page.getByText("neither a program nor a link")).toBeVisible();
  expect(await app.source()).toBe(SUM);
});
