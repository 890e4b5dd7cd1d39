// Bringing one's own program: pasting, typing, opening and dropping.
import { execFileSync } from "node:child_process";
import { exampleSource, expect, native, test } from "./playground.mjs";

const DOT_PRODUCT = `int dot(int *a, int *b, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    if (a[i] < 0) break;
    sum += a[i] * b[i];
  }
  return sum;
}`;

for (const flags of [["-O0"], ["-O1", "-g"]]) {
  test(`clang ${flags.join(" ")} output is stepped to the same bytes as the command line writes`, async ({
    app,
    page,
  }) => {
    const source = execFileSync("clang-22", [...flags, "-S", "-emit-llvm", "-xc", "-", "-o", "-"], {
      input: DOT_PRODUCT,
      encoding: "utf8",
    });
    await app.goToPhase("remap edges");
    await app.button("Edit IR").click();
    await app.editor.click();
    await page.keyboard.press("ControlOrMeta+A");
    await app.paste(source);
    await expect(app.select("Function")).toHaveValue("dot");
    await app.expectStep(1);
    await app.goToEnd();
    await expect(app.heading).toContainText("Verify");
    await expect(app.after).not.toContainText("!dbg");
    const output = (await app.exported("LLVM IR")).toString();
    expect(output).toContain(".peel1");
    expect(output).toBe(native(["opt", "-", "-p", "peel<count=1>"], source));
  });
}

test("invalid IR gets its line, column and cause, beside the graph and in the text", async ({
  app,
  page,
}) => {
  await app.pickFile(exampleSource("sum").replace("%acc, %x", "%acc, %xs"));
  await expect(app.alert).toContainText("Line 15, column 26");
  await expect(app.alert).toContainText("%xs");
  const mark = app.editor.locator(".cm-lintRange-error");
  await expect(mark).toHaveText("%xs");
  await page.locator(".cm-lint-marker-error").hover();
  await expect(page.locator(".cm-diagnostic")).toContainText("%xs");

  await app.button("Line 15, column 26").click();
  await expect(app.editor).toBeFocused();
  await page.keyboard.press("End");
  await page.keyboard.press("Backspace");
  await expect(app.alert).toHaveCount(0);
  await expect(mark).toHaveCount(0);
});

test("typing redraws the graphs and keeps the step", async ({ app, page }) => {
  await app.goToPhase("remap edges");
  await app.button("Edit IR").click();
  await expect(app.editor.locator(".ir-keyword").first()).toHaveText("define");
  await app.editor.locator(".cm-line", { hasText: "%next = add" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type("28");
  await expect(app.block("loop.peel1")).toContainText("%i.peel1, 128");
  await app.expectStep(7);
});

test("a program can be opened, dropped or pasted onto the page", async ({ app }) => {
  await app.openSource(exampleSource("search"), "find");
  await app.drop(exampleSource("nest"), "nest.ll");
  await expect(app.block("cell")).toBeVisible();
  // The blocks that this pass names are not in the next program.
  await app.openExample("Duplicate a tail");
  await app.paste(exampleSource("collatz"));
  await expect(app.block("odd")).toBeVisible();
});

test("a text with no function, or no loop, says so", async ({ app }) => {
  await app.pickFile("int nothing;\n");
  await expect(app.alert).toContainText("There is no function here");
  await app.pickFile("define void @flat() {\nonly:\n  ret void\n}\n");
  await expect(app.explanation).toContainText("@flat has no natural loop");
  await expect(app.block("only")).toBeVisible();
});

test("names that hold markup stay text", async ({ app, page }) => {
  const name = "<img src=x>&amp;</text>";
  const source = exampleSource("sum")
    .replaceAll("%loop", `%"${name}"`)
    .replace("\nloop:", `\n"${name}":`)
    .replace("@sum", '@"<b>"');
  await app.openSource(source, "<b>");
  await expect(app.block(name).locator(".title")).toContainText("<img src=x>");
  await expect(app.explanation).toContainText(name);
  await app.button("Edit IR").click();
  await app.goToPhase("remap edges");
  for (const panel of ["Diff", "Maps", "Legality", "Invariants", "Trees", "Edits"]) {
    await app.openPanel(panel);
    await expect(app.panel).toContainText("<img src=x>");
    await expect(page.locator("img[src=x], b")).toHaveCount(0);
  }
  expect((await app.exported("SVG")).toString()).not.toContain("<img");
  await page.reload();
  await expect(app.select("Loop")).toHaveValue(name);

  await app.button("Clone by hand").click();
  await app.button("peel").click();
  await expect(page.locator(".spelling")).toContainText(`copy="${name}":"${name}">`);
  await app.button("Watch it run").click();
  await app.goToEnd();
  await expect(app.block(`${name}.copy1`)).toHaveCount(1);
});
