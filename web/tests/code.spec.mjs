// The result as C, in the page and in an embed.
import { element, test as embedTest, SCRIPT } from "./embeds.mjs";
import { expect, gallerySource, linkTo, native, test } from "./playground.mjs";

const SUM = gallerySource("sum.c");
const UNROLL = "unroll<count=4;runtime;loop=for.cond>";
const resultIn = (place) => place.getByRole("region", { name: "Result as C" });

test("the C follows the steps, and says when the IR is broken", async ({ unopened: app, page }) => {
  await app.visit("");
  const code = resultIn(page);
  await expect(code).toContainText("for (long i = 0; i < n; i++)");
  await app.goToPhase("remap edges");
  await expect(code).toContainText("its last whole state");
  await expect(code).not.toContainText("a[0]");
  await app.goToEnd();
  await expect(code.locator(".copy-1", { hasText: "a[0]" })).toHaveCount(1);
  await expect(code).not.toContainText("its last whole state");
});

test("pointing links the source, the C and the graph", async ({ unopened: app, page }) => {
  await app.visit(linkTo(SUM, { pipeline: UNROLL }));
  await app.goToEnd();
  const code = resultIn(page);
  await code.locator(".line", { hasText: "a[i + 2]" }).hover();
  await expect(app.editor.locator(".pointed-line")).toContainText("sum += a[i];");
  await expect(code.locator(".pointed-line")).toHaveCount(5);
  await expect(app.block("for.body.unroll2").locator(".pointed-line")).toHaveCount(1);
});

test("the C is copied, saved, and changed by hand", async ({ unopened: app, page }) => {
  await app.visit(linkTo(SUM, { pipeline: UNROLL }));
  await app.goToEnd();
  const written = native(["opt", "-", "-p", UNROLL, "--emit", "c"], SUM);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.button("Copy the C").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(written);
  expect((await app.exported("C The")).toString()).toBe(written);

  await app.button("Edit the result by hand").click();
  await expect(page.locator(".check")).toContainText("no difference");
  await page.getByRole("textbox", { name: "C result" }).press("ControlOrMeta+A");
  await app.paste(written.replace("a[i + 3]", "a[i + 2]"));
  await expect(page.locator(".check")).toContainText("✗ different");
});

test("C shows statements, and the full IR is one choice away", async ({ unopened: app }) => {
  await app.visit("");
  await expect(app.block("for.cond")).toContainText("i = φ(0, i1)");
  await app.select("Detail").selectOption("full");
  await expect(app.block("for.cond")).toContainText("%i = phi i64");
});

embedTest("an embed shows the C if asked", async ({ host }) => {
  const embed = await host(SCRIPT + element(`pipeline="${UNROLL}" step="last" result`));
  await embed.show();
  await expect(resultIn(embed.element)).toContainText("i += 4");
  await embed.button("As C").click();
  await expect(resultIn(embed.element)).toHaveCount(0);
});
