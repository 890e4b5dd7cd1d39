// <loop-scope> under the conditions that documentation sites impose.
import { gzipSync } from "node:zlib";
import { Embed, element, expect, SCRIPT, test } from "./embeds.mjs";
import { gallerySource } from "./playground.mjs";

const SCREENFUL = '<div style="height: 300vh"></div>';
const STRICT = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
const OPEN_TO_ALL = { headers: { "access-control-allow-origin": "*" } };

test("many elements share one engine, which loads when the first is in sight", async ({
  host,
  page,
  context,
}) => {
  const requests = [];
  context.on("request", (it) => requests.push(it.url()));
  await host(SCRIPT + SCREENFUL + element().repeat(5));
  await page.evaluate(() =>
    customElements.whenDefined("loop-scope").then(() => new Promise(requestIdleCallback)),
  );
  expect(requests.filter((it) => /wasm|worker/.test(it))).toEqual([]);

  for (const index of [0, 4]) await new Embed(page, index).expectToPeel();
  expect(page.workers()).toHaveLength(1);
  expect(requests.filter((it) => it.endsWith(".wasm"))).toHaveLength(1);
});

test("it works under a sub-path, with the wrong media type for wasm", async ({ host }) => {
  const embed = await host(SCRIPT + element(), {
    prefix: "en/v2/",
    types: { ".wasm": "text/plain" },
  });
  await embed.expectToPeel();
});

test("it works from another origin, in a worker", async ({ host, serve, page }) => {
  const embed = await host(SCRIPT.replace("pkg", `${await serve(OPEN_TO_ALL)}pkg`) + element());
  await embed.expectToPeel();
  expect(page.workers()).toHaveLength(1);
});

test("it works from another origin whose workers the policy forbids", async ({ host, serve }) => {
  const cdn = await serve(OPEN_TO_ALL);
  const headers = { "content-security-policy": `default-src 'self' ${cdn} 'wasm-unsafe-eval'` };
  const embed = await host(SCRIPT.replace("pkg", `${cdn}pkg`) + element(), { headers });
  await embed.expectToPeel();
});

test("nothing in it breaks a strict content security policy", async ({ host, page }) => {
  const violations = [];
  page.on(
    "console",
    (it) => /Content Security Policy/.test(it.text()) && violations.push(it.text()),
  );
  const jam = element(
    'pipeline="unroll-and-jam<count=2>" step="check-dependences"',
    gallerySource("stencil-left.c"),
  );
  const embed = await host(SCRIPT + element('pipeline="peel" editable') + jam, {
    headers: { "content-security-policy": STRICT },
  });
  await embed.expectToPeel();
  await embed.button("Edit").click();
  await expect(embed.element.locator(".cm-editor")).toHaveCSS("display", "flex");
  await (await new Embed(page, 1).show()).button("Play the order").click();
  expect(violations).toEqual([]);
});

test("the classic script loads it", async ({ host }) => {
  const embed = await host(`<script src="pkg/loop-scope.classic.js"></script>${element()}`);
  await embed.expectToPeel();
});

test("importing it on a server does nothing", async () => {
  const globals = Object.keys(globalThis);
  await import("../../target/pkg/loop-scope.js");
  expect(Object.keys(globalThis)).toEqual(globals);
});

test("it follows Docusaurus's switch, and any other site's colours", async ({ host, page }) => {
  const embed = await host(SCRIPT + element());
  await embed.expectTheme("light");
  for (const theme of ["dark", "light"]) {
    await page.evaluate((it) => document.documentElement.setAttribute("data-theme", it), theme);
    await embed.expectTheme(theme);
  }
  await page.evaluate(() => {
    document.documentElement.removeAttribute("data-theme");
    document.body.style.color = "#eee";
  });
  await embed.expectTheme("dark");
});

test("it leaves the host's keys, address, styles and wheel alone", async ({ host, page }) => {
  const style =
    "<style>html { font-size: 62.5% } body { letter-spacing: 1em } button { display: none }</style>";
  const embed = await host(`${SCRIPT}${style}${element()}${SCREENFUL}
    <script>const keys = []; addEventListener("keydown", (it) => keys.push(it.key))</script>`);
  const state = () =>
    page.evaluate(() => [
      location.href,
      history.length,
      document.styleSheets.length + document.adoptedStyleSheets.length,
      document.documentElement.getAttributeNames(),
      document.documentElement.scrollHeight,
      localStorage.length,
    ]);
  const before = await state();
  await embed.expectToPeel();
  await expect(embed.heading).toHaveCSS("letter-spacing", "normal");
  await expect(embed.heading).toHaveCSS("font-size", "14px");
  expect(await page.evaluate("keys")).toEqual([]);
  expect(await state()).toEqual(before);

  const width = async () => (await embed.block("for.body").boundingBox()).width;
  const unzoomed = await width();
  await embed.after.hover();
  await page.mouse.wheel(0, 50);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(50);
  expect(await width()).toBeCloseTo(unzoomed);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -50);
  await expect.poll(width).toBeGreaterThan(unzoomed * 1.05);
});

test("on paper it is the whole picture of its step", async ({ host, page }) => {
  const embed = await host(SCRIPT + element('pipeline="peel" step="last"'));
  await embed.show();
  await page.emulateMedia({ media: "print" });
  await expect(embed.body).toBeHidden();
  await expect(embed.element.locator('figure [data-block="for.body.peel1"]')).toBeVisible();
  await expect(embed.element.locator("figcaption")).toContainText("Verify");
});

test("on paper it has its question, or its iterations", async ({ host, page }) => {
  const jam = 'pipeline="unroll-and-jam<loop=for.cond>" step="check-dependences" theme="dark"';
  await host(
    SCRIPT +
      element(jam, gallerySource("stencil-left.c")) +
      element('pipeline="peel" step="close-ssa" exercise'),
  );
  const [grid, question] = [await new Embed(page, 0).show(), await new Embed(page, 1).show()];
  await page.emulateMedia({ media: "print" });
  await expect(grid.element.locator("figure .order.reordered")).toBeVisible();
  await expect(question.element.locator("figcaption")).toContainText(/live out.*sum/);
});

// These two bound the wait for the first picture on a slow link. `scripts/bench embed` measures the time.
for (const [pipeline, file] of [
  ["unroll-and-jam<count=2;force>", "stencil-left.c"],
  ["peel<count=1>", "skip.spvasm"],
])
  test(`the first picture of ${pipeline} takes at most 8 requests and 1.8 MB`, async ({
    host,
    context,
  }) => {
    const responses = [];
    context.on("response", (response) => responses.push(response));
    const markup = `<loop-scope src="${file}" pipeline="${pipeline}" exercise></loop-scope>`;
    await (await host(SCRIPT + markup, { pages: { [file]: gallerySource(file) } })).show();
    const urls = responses.map((response) => response.url());
    expect(urls.filter((url) => url.endsWith(".wasm"))).toHaveLength(1);
    expect(urls.length, urls.join("\n")).toBeLessThanOrEqual(8);
    const bodies = await Promise.all(responses.map((response) => response.body()));
    const bytes = bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
    expect(bytes).toBeLessThanOrEqual(1_800_000);
  });
