// Embeds in sites that mdBook, MkDocs and Sphinx really build, by the recipes of docs/embedding.md.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Embed, expect, test } from "./embeds.mjs";
import { gallerySource, native } from "./playground.mjs";

const root = join(import.meta.dirname, "../..");
const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "loopscope");
const tools = ["python", "tools", "conda"].map((it) => join(cache, it, "bin"));
const PATH = [join(root, "target/debug"), ...tools, process.env.PATH].join(delimiter);
const MANUAL = readFileSync(join(root, "docs/embedding.md"), "utf8");

/** Runs commands, which the manual must give too, in a copy of a site's sources. Returns the copy. */
function build(site, ...commands) {
  const cwd = test.info().outputPath(site);
  cpSync(join(import.meta.dirname, "sites", site), cwd, { recursive: true });
  for (const command of commands) {
    expect(MANUAL).toContain(command);
    execFileSync("sh", ["-c", command], { cwd, env: { ...process.env, PATH }, stdio: "pipe" });
  }
  return cwd;
}

async function expectFallback(browser, url) {
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(url);
  const picture = page.locator("loop-scope img").first();
  await picture.scrollIntoViewIfNeeded();
  await expect(picture).toBeVisible();
  expect(await picture.evaluate((it) => it.naturalWidth)).toBeGreaterThan(100);
  await page.close();
}

// The themes would ask other hosts for fonts and the like.
test.beforeEach(({ context }) => context.route(/^https:/, (route) => route.abort()));

test("mdBook", async ({ page, serve, browser }) => {
  const url = await serve({
    folder: join(build("mdbook", "mdbook build"), "book"),
    prefix: "book/",
  });
  await page.goto(`${url}loops/peeling.html`);
  const embed = new Embed(page);
  await embed.expectToPeel();
  await expect(page).toHaveURL(/peeling.html$/);
  await expect(page.getByText("after a fence")).toHaveCSS("font-style", "italic");
  await expect((await new Embed(page, 1).show()).block("for.body.unroll1")).toHaveCount(1);

  await page.getByRole("button", { name: "Change theme" }).click();
  for (const [name, theme] of [
    ["Navy", "dark"],
    ["Rust", "light"],
  ]) {
    await page.getByRole("menuitem", { name }).click();
    await embed.expectTheme(theme);
  }
  await page.getByRole("heading", { name: "Peeling" }).first().click();
  await page.keyboard.press("ArrowLeft");
  await expect(page).not.toHaveURL(/peeling.html$/);
  await expectFallback(browser, `${url}loops/peeling.html`);
});

test("mdBook's front page and its printed book have the chapter's examples whole", async ({
  page,
  serve,
}) => {
  const book = build("mdbook", "mdbook build");
  const url = await serve({ folder: join(book, "book"), prefix: "book/" });
  const strays = [];
  page.on("response", (it) => it.status() === 404 && strays.push(it.url()));
  await page.goto(`${url}index.html`);
  await new Embed(page).show();

  // The book prints itself at once, so the engine has no time to load.
  await page.route("**/*.wasm", () => {});
  await page.goto(`${url}print.html`);
  await page.emulateMedia({ media: "print" });
  const figures = page.locator("loop-scope > figure");
  await expect(figures).toHaveText([
    /Check/,
    /Check/,
    /Verify/,
    /touch the same cell.*order when jammed/s,
    /Predict/,
  ]);
  for (const picture of await figures.locator("img").all()) {
    await expect(picture).toHaveCSS("break-inside", "avoid");
    const [natural, height] = await picture.evaluate((it) => [it.naturalWidth, it.height]);
    expect(natural).toBeGreaterThan(100);
    expect(height).toBeLessThan((22 / 2.54) * 96);
  }
  expect(strays).toEqual([]);
});

test("MkDocs Material, with instant navigation", async ({ page, serve, browser }) => {
  const folder = test.info().outputPath("mkdocs/site");
  // Instant navigation follows only links that the site's map lists under the site's own address.
  process.env.SITE_URL = await serve({ folder, prefix: "docs/" });
  build(
    "mkdocs",
    "loopscope site docs/loopscope",
    "loopscope render docs/sum.c -p 'peel<count=1>' -o docs/sum.svg",
    "mkdocs build",
  );
  await page.goto(process.env.SITE_URL, { waitUntil: "networkidle" });
  await page.evaluate("window.isSamePage = true");
  const embed = new Embed(page);
  for (let visit = 0; visit < 2; visit++) {
    await page.getByRole("link", { name: "Peeling" }).first().click();
    await embed.expectToPeel();
    await page.goBack();
    await expect(embed.element).toHaveCount(0);
  }
  await page.goForward();
  await embed.expectTheme("light");
  await page.getByTitle("Dark").click();
  await embed.expectTheme("dark");
  expect(await page.evaluate("window.isSamePage")).toBe(true);
  await expectFallback(browser, page.url());
});

test("Sphinx Furo", async ({ page, serve, browser }) => {
  const sources = build(
    "sphinx",
    "loopscope site _static/loopscope",
    "loopscope render _static/sum.c -p 'peel<count=1>' -o _static/sum.svg",
    "sphinx-build . _build",
  );
  await page.goto(await serve({ folder: join(sources, "_build"), prefix: "en/latest/" }));
  const embed = new Embed(page);
  await embed.expectToPeel();
  await expect(page).toHaveURL(/latest\/$/);
  for (const theme of ["dark", "light"]) {
    await page.locator(".theme-toggle:visible").click();
    await embed.expectTheme(theme);
  }
  await expectFallback(browser, page.url());
});

test("a single-file stepper works offline", async ({ page, context }) => {
  const folder = build("mkdocs/docs", "loopscope render sum.c -p 'peel<count=1>' -o peel.html");
  await context.setOffline(true);
  await page.goto(pathToFileURL(join(folder, "peel.html")).href);
  const embed = await new Embed(page).show();
  await page.keyboard.press("ArrowRight");
  await expect(embed.heading).toContainText("Step 6 of");
  await embed.expectToPeel();
});

test("a single-file stepper can open on the input, or on a refusal", async ({ page }) => {
  const open = async (source, ...options) => {
    const file = test.info().outputPath(`${options.length}.html`);
    native(["render", "-", ...options, "-o", file], gallerySource(source));
    await page.goto(pathToFileURL(file).href);
    return new Embed(page).show();
  };
  const input = await open("sum.c", "-p", "peel", "--step", "0");
  await expect(input.heading).toContainText("Step 0 of 15 The input");
  const drawn = native(
    ["render", "-", "-p", "peel", "--step", "0", "-o", "-"],
    gallerySource("sum.c"),
  );
  expect(drawn.includes("alloca")).toBe((await input.after.textContent()).includes("alloca"));
  await page.keyboard.press("ArrowRight");
  await expect(input.heading).toContainText("Step 1 of");

  const refusal = await open("stencil-left.c", "-p", "unroll-and-jam<loop=for.cond>");
  await expect(refusal.heading).toContainText("refused");
});
