// What a transform earns, and what the two programs do to memory.
import AxeBuilder from "@axe-core/playwright";
import { expect, linkTo, test } from "./playground.mjs";

const MATVEC = `double A[16][16], x[16], y[16];
void f(void) {
  for (int i = 0; i < 16; i++) {
    double s = 0;
    for (int j = 0; j < 16; j++) s += A[i][j] * x[j];
    y[i] = s;
  }
}`;

const DOUBLING = `int a[4], total;
void f(void) {
  for (int i = 0; i < 4; i++) {
    total += a[i];
    a[i] *= 2;
  }
}`;

const costs = (page, name) =>
  page
    .locator(".earnings")
    .getByRole("row")
    .filter({ has: page.getByRole("rowheader", { name, exact: true }) })
    .getByRole("cell");

const cells = (page, name) => page.getByRole("table", { name, exact: true }).locator("tbody td");

async function showPayoff(app, source, pipeline) {
  await app.visit(linkTo(source, { pipeline }));
  await app.page.keyboard.press("End");
  await app.button("Show the payoff").click();
  await expect(app.heading).toContainText("The payoff");
}

test("the payoff of a jam is a shared load, in a table of three columns", async ({ app, page }) => {
  await showPayoff(app, MATVEC, "unroll-and-jam<count=2;loop=for.cond>");
  await expect(costs(page, "Loads")).toHaveText(["512", "512", "384"]);
  await expect(costs(page, "Loads per iteration")).toHaveText(["2.00", "2.00", "1.50"]);
  await expect(page.locator(".earnings")).toContainText(
    /saves 40 cache misses \(\d+%\), 128 loads \(25%\)/,
  );
  await expect(app.after).toBeInViewport();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});

test("a transform that earns nothing says so", async ({ app, page }) => {
  await showPayoff(app, DOUBLING, "strip-mine<size=2>");
  await expect(page.locator(".earnings")).toContainText("earns nothing");
});

test("globals take values, and memory shows what became of them", async ({ app, page }) => {
  await app.visit(linkTo(DOUBLING, { pipeline: "peel" }));
  await app.button("Run").click();
  await page.getByRole("textbox", { name: "@a" }).fill("[1,2,3,4]");
  await page.getByRole("textbox", { name: "@total" }).fill("100");
  await expect(cells(page, "a")).toHaveText(["2", "4", "6", "8"]);
  await expect(cells(page, "total")).toHaveText(["110"]);
  await expect(page.getByText("Both agree on these arguments")).toBeVisible();

  const current = cells(page, "a").and(page.locator("[aria-current=true]"));
  await expect(async () => {
    await app.button("Next block").click();
    await expect(current).toHaveCount(1, { timeout: 100 });
  }).toPass();
  await expect(current).toHaveAttribute("title", /^a\[0\]: 1 at the start/);
});

test("an edit of the result's C shows the cells that differ", async ({ app, page }) => {
  await app.visit(linkTo(DOUBLING, { pipeline: "peel" }));
  await page.keyboard.press("End");
  await app.button("Edit the result by hand").click();
  await page.getByRole("textbox", { name: "C result" }).press("ControlOrMeta+A");
  await page.keyboard.insertText(DOUBLING.replace("i < 4", "i < 3"));
  await page.getByRole("textbox", { name: "@a" }).fill("[1,2,3,4]");
  await expect(page.getByRole("region", { name: "Memory" })).toContainText("1 cell differs");
  await expect(cells(page, "a").last().locator("div")).toHaveText(["8", "4"]);
  await expect(page.getByText("Both agree on these arguments")).toHaveCount(0);
});

test("a loop without a trip count names what is in the way", async ({ app }) => {
  const source = `#include <string.h>
void f(char *s) {
  for (unsigned long i = 0; i < strlen(s); i++) s[i] += 1;
}`;
  await app.visit(linkTo(source, { pipeline: "unroll<full>" }));
  await app.page.keyboard.press("End");
  await expect(app.explanation).toContainText(/strlen.* may read what the store to s\[i\] writes/);
});
