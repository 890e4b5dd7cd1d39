// Dependences, the transforms that reorder a nest, their remedies, and the cache.
import AxeBuilder from "@axe-core/playwright";
import { expect, gallerySource, linkTo, test } from "./playground.mjs";

const exhibit = (page) => page.locator(".exhibit");

test("a recurrence is listed, drawn as a cycle, and named as the reason", async ({ app, page }) => {
  await app.visit(linkTo(gallerySource("recurrence.c"), { pipeline: "deps<loop=for.cond>" }));
  await app.goToPhase("list dependences");
  await expect(exhibit(page).getByRole("row").last()).toContainText(
    /flow: a\[i\] → a\[i - 1\], at i = 1, and then at i = 2\(1\)/,
  );
  await app.goToPhase("statement graph");
  await expect(exhibit(page).locator(".statement")).toHaveCount(2);
  await expect(exhibit(page).locator(".statement.cyclic")).toHaveCount(1);
  await app.goToEnd();
  await expect(exhibit(page)).toContainText("carries a dependence from a[i] to a[i - 1]");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});

test("a stencil refuses tiles, shows why, and takes them after one click", async ({
  app,
  page,
}) => {
  await app.visit(linkTo(gallerySource("wavefront.c"), { pipeline: "tile<size=3;loop=for.cond>" }));
  await app.goToPhase("check dependences");
  await expect(exhibit(page).locator(".reordered .arrow.reversed").first()).toBeVisible();
  await expect(exhibit(page).locator(".reordered .group")).toHaveCount(4);
  await app.button("Run skew<factor=1> first").click();
  await expect(app.button("Run skew<factor=1> first")).toHaveCount(0);
  await app.goToEnd();
  await expect(app.explanation).toContainText("tiles of 3 × 3");
  await expect(page.locator(".finished")).toContainText("✓ no difference");
});

test("an imperfect nest is distributed, and the loop that holds the nest is swapped", async ({
  app,
}) => {
  const source = `double A[9][9], y[9];
void f(void) {
  for (int i = 0; i < 9; i++) {
    for (int j = 0; j < 9; j++) A[j][i] *= 2;
    y[i] = 0;
  }
}`;
  await app.visit(linkTo(source, { pipeline: "interchange<loop=for.cond>" }));
  await app.button("Run distribute first").click();
  await expect(app.explanation).toContainText("Distribution gives");
  await app.goToEnd();
  await expect(app.explanation).toContainText("The same iterations run in another order");
});

test("two loops over arrays that may overlap are fused after one click", async ({ app, page }) => {
  const source = `void f(double *a, double *b, double *c, int n) {
  for (int i = 0; i < n; i++) a[i] = b[i] + 1;
  for (int i = 0; i < n; i++) c[i] = a[i] * 2;
}`;
  await app.visit(linkTo(source, { pipeline: "fuse<loop=for.cond>" }));
  await app.button("Run version<alias;pair> first").click();
  await expect(app.button("Run version<alias;pair> first")).toHaveCount(0);
  await app.goToEnd();
  await expect(app.explanation).toContainText("One loop does the work of two");
  await expect(page.locator(".finished")).toContainText("✓ no difference");
});

test("tiles save misses, and the order of the cells shows how", async ({ app, page }) => {
  await app.visit(linkTo(gallerySource("mirror.c"), { pipeline: "tile<size=8;loop=for.cond>" }));
  await app.goToEnd();
  await app.button("Show the payoff").click();
  await expect(
    exhibit(page).getByRole("img", { name: "Before: 1024 of 1024 miss" }),
  ).toBeInViewport();
  await expect(
    exhibit(page).getByRole("img", { name: "After: 256 of 1024 miss" }),
  ).toBeInViewport();
  await expect(exhibit(page)).toContainText("far less than a real one");
  await app.select("Which array").selectOption("A");
  await expect(exhibit(page).getByRole("img", { name: "Before: 256 of 1024 miss" })).toBeVisible();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});
