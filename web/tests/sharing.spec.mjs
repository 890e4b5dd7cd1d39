// Links, reloading and exported files.
import { readFileSync } from "node:fs";
import { exampleSource, expect, native, test } from "./playground.mjs";

/** Links like this one are out in the world. Never change it: it must open for ever. */
const VERSION_1_LINK =
  "#v=1&pipeline=peel%3Ccount%3D2%3Bloop%3Dloop%3E&function=count&step=7&part=2&detail=compact&before=previous&source=TY9BCgIxDEX3PcXfFBS6cHQnCN5DZjEzjRjopEOtooh3t2lF3ATy8h9JPJ1ZCPfIHscp3iSveLeFlTVehiSn594AY0IYRgqwIcbFaFFsGQcsF4YqJ2wcbFXQu9JaoUcuSNPoNa6gGIP31bDs0CmfY6LCeZoXXENuw68tbT13Leb-D_k1PgoZLXpVolz_MW_zAQ";

test("a version 1 link opens", async ({ unopened: app, page }) => {
  await app.visit(VERSION_1_LINK);
  await expect(app.heading).toContainText(/Step 7 of .* · 2 of/);
  await expect(app.select("Function")).toHaveValue("count");
  await expect(page.getByLabel("Count", { exact: true })).toHaveValue("2");
  await expect(app.select("Detail")).toHaveValue("compact");
  await expect(app.select("What the before side shows")).toHaveValue("previous");
  await expect(app.block("loop.peel1")).toHaveCount(1);
});

test("a damaged link says what is wrong, and the page still works", async ({
  unopened: app,
  page,
}) => {
  for (const [link, cause] of [
    [VERSION_1_LINK.slice(0, -40), "damaged"],
    [VERSION_1_LINK.replace("v=1", "v=99"), "version"],
    ["#v=1&step=2", "holds no program"],
    [`${VERSION_1_LINK}!`, "damaged"],
  ]) {
    await app.visit(link);
    await expect(app.alert).toContainText(cause);
    await expect(app.select("Function")).toHaveValue("sum");
    await app.button("Dismiss").click();
  }
  await app.visit(VERSION_1_LINK.replace("step=7", "step=999"));
  await expect(app.heading).toContainText(/Step (\d+) of \1\b/);

  await page.goto("about:blank");
  await page.goto(app.url + VERSION_1_LINK.replace("peel", "pare"));
  await expect(app.alert).toContainText("pare");
  await expect(app.select("Function")).toHaveValue("count");
  await expect(app.select("Transform")).toHaveValue("peel<count=N>");
});

test("a reload loses nothing, not even invalid text", async ({ app, page }) => {
  await app.visitExample("nest", "peel<count=1;loop=row>");
  await app.after.locator('[data-loop="cell"] text').click();
  await app.button("Collapse this loop").click();
  await app.button("Add a pass").click();
  await app.button("unroll N").click();
  await app.expectStep(12);
  await app.select("Detail").selectOption("compact");
  await app.button("Use the dark theme").click();
  await app.goToPhase("remap edges");
  const [heading, picture] = [await app.heading.textContent(), await app.after.textContent()];
  await page.reload();
  await expect(app.heading).toHaveText(heading);
  await expect(app.after).toHaveText(picture);
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");

  await app.button("Edit IR").click();
  await app.editor.fill("define größer");
  await expect(app.alert).toBeVisible();
  await page.reload();
  await expect(app.editor).toHaveText("define größer");
});

test("a reload straight after a step keeps that step", async ({ app, page }) => {
  await app.goToPhase("clone blocks");
  await app.button("Next step").evaluate((next) => {
    next.click();
    window.isOldPage = true;
    location.reload();
  });
  await page.waitForFunction(() => !window.isOldPage);
  await app.expectStep(6);
});

test("a copied link opens on the same step", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.openSource(exampleSource("search"), "find");
  await app.goToPhase("clone blocks");
  await app.button("Share").click();
  await app.dialog.getByRole("button", { name: "Copy link" }).click();
  await expect(page.getByRole("status")).toHaveText("Link copied.");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.goto("about:blank");
  await page.goto(link);
  await app.expectStep(5);
  await expect(app.block("scan.peel1")).toHaveCount(1);
});

test("a step exports as the SVG that `render` draws, as PNG and as DOT", async ({
  app,
}, testInfo) => {
  await app.goToPhase("verify");
  const file = testInfo.outputPath("rendered.svg");
  native(
    ["render", "-", "-p", "peel<count=1>", "--loop", "loop", "-o", file],
    exampleSource("sum"),
  );
  const svg = (await app.exported("SVG")).toString();
  expect(svg).toBe(readFileSync(file, "utf8"));

  const png = await app.exported("PNG");
  expect(png.subarray(1, 4).toString()).toBe("PNG");
  expect(png.readUInt32BE(16)).toBe(2 * Number(svg.match(/<svg[^>]* width="(\d+)"/)[1]));

  expect((await app.exported("DOT")).toString()).toMatch(/^digraph.*loop\.peel1.*->/s);
  await app.goToPhase("check");
  expect((await app.exported("DOT")).toString()).not.toContain("loop.peel1");
});
