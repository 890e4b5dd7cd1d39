// Links, reloading and exported files.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Embed } from "./embeds.mjs";
import { exampleSource, expect, LOOPSCOPE, native, Playground, test } from "./playground.mjs";
import { startServer } from "./server.mjs";

/** Links like this one are out in the world. Never change it: it must open for ever. */
const VERSION_1_LINK =
  "#v=1&pipeline=peel%3Ccount%3D2%3Bloop%3Dloop%3E&function=count&step=7&part=2&detail=compact&before=previous&source=TY9BCgIxDEX3PcXfFBS6cHQnCN5DZjEzjRjopEOtooh3t2lF3ATy8h9JPJ1ZCPfIHscp3iSveLeFlTVehiSn594AY0IYRgqwIcbFaFFsGQcsF4YqJ2wcbFXQu9JaoUcuSNPoNa6gGIP31bDs0CmfY6LCeZoXXENuw68tbT13Leb-D_k1PgoZLXpVolz_MW_zAQ";

/** Links of version 1, each with what that release showed for it. Never change them. */
const STORED_LINKS = JSON.parse(readFileSync(new URL("links-1.json", import.meta.url), "utf8"));

test("stored links open on the same phase of the same loop", async ({ unopened: app, page }) => {
  for (const { link, title, pass } of STORED_LINKS.steps) {
    await app.visit(link);
    await expect(app.heading).toContainText(title);
    await expect(page.locator('.pass [aria-current="true"]')).toHaveText(pass);
    await expect(page).toHaveURL(/#v=2&step=\d%3A[a-z]/);
  }
  await page.goto(app.url + STORED_LINKS.run);
  await expect(page.getByRole("textbox", { name: "IR result" })).toContainText("mul nsw");
  await expect(page.getByRole("textbox", { name: "i32 %n" })).toHaveValue("3");
  await expect(page.getByRole("row", { name: /^Outcome/ }).getByRole("cell")).toHaveText([
    "returns 18",
    "returns 0",
  ]);
});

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
  await app.openPanel("Maps");
  const [heading, picture] = [await app.heading.textContent(), await app.after.textContent()];
  await page.reload();
  await expect(app.heading).toHaveText(heading);
  await expect(app.after).toHaveText(picture);
  await expect(app.panel).toHaveAccessibleName("Maps");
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

/** The share of pixels in which two PNGs of one size clearly differ. It runs in a page. */
async function shareThatDiffers(pngs) {
  const pixels = async (base64) => {
    const image = await createImageBitmap(
      new Blob([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))]),
    );
    // At a tenth of the size, fonts no longer matter and colours still do.
    const canvas = new OffscreenCanvas(Math.floor(image.width / 10), Math.floor(image.height / 10));
    const context = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    return context.getImageData(0, 0, canvas.width, canvas.height).data;
  };
  const [a, b] = await Promise.all(pngs.map(pixels));
  return a.filter((value, index) => Math.abs(value - b[index]) > 24).length / a.length;
}

test("librsvg draws an exported SVG as the page's own style sheet does", async ({
  app,
  page,
  context,
}) => {
  const sheet = readFileSync(new URL("../../src/view/graph.css", import.meta.url), "utf8");
  await app.openExample("An illegal stencil");
  await app.button("Do it anyway").click();
  await app.goToEnd();
  for (const theme of ["dark", "light"]) {
    await app.button(`Use the ${theme} theme`).click();
    const svg = (await app.exported("SVG")).toString();
    expect(svg).not.toMatch(/var\(|<style|currentColor/);
    const unstyled = svg.replace(/ (fill|stroke|font-\w+)(-opacity|-width)?="[^"]*"/g, "");
    const reference = await context.newPage();
    await reference.setContent(`<style>body { margin: 0 } ${sheet}</style>${unstyled}`);
    const pngs = [
      await reference.locator("svg").screenshot(),
      execFileSync("rsvg-convert", { input: svg }),
    ];
    await reference.close();
    expect(
      await page.evaluate(
        shareThatDiffers,
        pngs.map((it) => it.toString("base64")),
      ),
    ).toBeLessThan(0.01);
  }
});

test("embed code from `serve` works on another origin, and says that it is local", async ({
  page,
}) => {
  const server = spawn(LOOPSCOPE, ["serve", "--no-open", "--port", "0"]);
  try {
    const app = new Playground(page, String((await once(server.stdout, "data"))[0]).trim());
    await app.visit("");
    await app.button("Share").click();
    await expect(app.dialog).toContainText("works on this machine only");
    await app.button("Close").click();
    const site = await startServer({
      pages: { "index.html": `<!doctype html>${await app.copied("embed code")}` },
    });
    await page.goto(site.url);
    await new Embed(page).expectToPeel();
    site.stop();
  } finally {
    server.kill();
  }
});
