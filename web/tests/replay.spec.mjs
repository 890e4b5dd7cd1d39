// Logs of real compilers, and two files side by side.
import { expect, gallerySource, test } from "./playground.mjs";

const pick = (page, files) =>
  page.locator("input[type=file]").setInputFiles(
    Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(text),
    })),
  );
const passes = (page) => page.getByRole("navigation", { name: "Timeline" }).getByRole("button");

test("a log opens as a timeline, in which passes fold and are found by name", async ({
  app,
  page,
}) => {
  await app.pickFile(gallerySource("vectorized.log"), "sum.log");
  await expect(app.heading).toContainText("SROAPass");
  await expect(passes(page).filter({ hasNotText: "+" })).toHaveText([
    "SROA",
    "LoopRotate",
    "LoopVectorize",
  ]);
  await app.button("3 other passes").click();
  await app.button("Reassociate").click();
  await expect(app.heading).toContainText("ReassociatePass");
  await page.getByRole("searchbox", { name: "Pass" }).fill("vector");
  await expect(app.explanation).toContainText("line 3 now works on 8 elements at once");
  await app.reload();
  await expect(app.heading).toContainText("LoopVectorizePass");
});

test("one click steps through our pass on the same input, and Undo returns", async ({ app }) => {
  await app.openExample("clang unrolls a sum", "Real compilers");
  await app.button("Step through our unroll").click();
  await expect(app.select("Loop").locator(":checked")).toContainText("for.body");
  await app.goToEnd();
  await expect(app.explanation).toContainText("✓ no difference");
  await app.button("Undo").click();
  await expect(app.heading).toContainText("LoopUnrollPass");
});

test("the pass that broke it is found", async ({ app }) => {
  await app.openExample("A broken pass", "Real compilers");
  await app.button("Find the pass that broke it").click();
  await expect(app.heading).toContainText("LoopRotatePass");
  await expect(app.explanation).toContainText("✗ after LoopRotatePass it is different");
});

test("the source file is linked to the graph, and stays in the link", async ({ app, page }) => {
  await app.pickFile(gallerySource("vectorized.log"), "sum.log");
  await expect(app.heading).toContainText("SROAPass");
  await app.pickFile(gallerySource("sum.c"), "sum.c");
  const listing = page.getByRole("region", { name: "Source file" });
  await expect(listing).toBeVisible();
  await app.reload();
  await listing.getByText("sum += a[i]").hover();
  await expect(app.block("for.body").locator(".pointed-line")).not.toHaveCount(0);
  await app.block("for.cond").locator("text", { hasText: "if (" }).first().hover();
  await expect(listing.locator(".pointed-line")).toContainText("for (long i");
});

test("two files are compared, checked and swapped", async ({ app, page }) => {
  await pick(page, { "a.c": gallerySource("sum.c"), "b.c": gallerySource("sum-peeled.c") });
  await expect(app.explanation).toContainText("✓ no difference");
  const title = await app.heading.textContent();
  await app.button("Swap before and after").click();
  await expect(app.heading).not.toHaveText(title);
  await pick(page, {
    "c.c": "int f(int x) { return x < 0; }",
    "d.c": "int f(int x) { return x <= 0; }",
  });
  await expect(app.explanation).toContainText(/✗ different.*Arguments: 0/);
});

test("a log that is cut short says so, and Open tells how to make one", async ({ app, page }) => {
  const log = gallerySource("unrolled.log");
  await app.pickFile(log.slice(0, log.indexOf("After LoopUnrollPass") + 900), "cut.log");
  await page.getByText("Some dumps are left out").click();
  await expect(page.getByRole("region", { name: "How the text was read" })).toContainText(
    "at line",
  );
  await app.button("Open").click();
  await app.dialog.getByText("See what a real compiler did").click();
  await expect(app.dialog.locator(".command code").first()).toContainText(
    "-mllvm -print-after-all",
  );
});
