// What an author can ask of <loop-scope>: attributes, properties and events.
import AxeBuilder from "@axe-core/playwright";
import { Embed, element, expect, SCRIPT, test } from "./embeds.mjs";
import { exampleSource, gallerySource } from "./playground.mjs";

/** Markup like this is out in the world. Never change it: it must open for ever. */
const VERSION_1_MARKUP = `<loop-scope v="1" pipeline="unroll&lt;count=2&gt;" function="g" loop="line:3"
  step="clone-blocks" detail="names" theme="dark" editable><pre>
  void f(int n) { while (n) n--; }
  int g(int x) {
    while (x &lt; 100) x *= 3;
    return x;
  }</pre></loop-scope>`;

test("version 1 markup opens, and links to the same step in the playground", async ({
  host,
  context,
}) => {
  const embed = await host(SCRIPT + VERSION_1_MARKUP);
  await expect(embed.block("while.body.unroll1")).toHaveCount(1);
  await expect(embed.after).not.toContainText("mul");
  await embed.expectTheme("dark");

  const opened = context.waitForEvent("page");
  await embed.element.getByRole("link", { name: "Playground" }).click();
  const playground = await opened;
  await expect(playground.locator(".explanation h2")).toHaveText(await embed.heading.textContent());
  await expect(playground.getByRole("combobox", { name: "Function" })).toHaveValue("g");
});

test("the source may be named by src", async ({ host }) => {
  const pages = { "sum.c": gallerySource("sum.c") };
  const embed = await host(`${SCRIPT}<loop-scope src="sum.c" pipeline="peel"></loop-scope>`, {
    pages,
  });
  await embed.expectToPeel();
});

test("a slip is named in the element, and sent as an event", async ({ host, page }) => {
  const slips = [
    ['src="gone.c"', "bad-attribute", /gone.c could not be fetched \(404\)/],
    ['pipeline="pel"', "bad-pipeline", /did you mean peel/],
    ['pipeline="peel" function="sun"', "unknown-function", /did you mean @?sum/],
    ['pipeline="peel" step="copy"', "bad-attribute", /clone-blocks/],
    ['pipeline="peel" step="99"', "bad-attribute", /No step is 99. Give a number up to 15/],
    ['pipeline="peel" step="remap-edges" step-part="9"', "bad-attribute", /step-part/],
    ['pipeline="peel" detail="ful"', "bad-attribute", /detail cannot be ful.*full/],
    ['pipeline="peel" theme="drak"', "bad-attribute", /theme cannot be drak.*dark/],
    ['v="3"', "bad-attribute", /later version/],
    ["", "invalid-c", /Line 2, column 10/, "int f(int count) {\n  return conut;\n}"],
  ];
  await page.addInitScript(() =>
    addEventListener("loopscope-error", ({ target, detail }) =>
      target.setAttribute("data-code", detail.code),
    ),
  );
  await host(
    SCRIPT + slips.map(([attributes, , , source]) => element(attributes, source)).join(""),
  );
  for (const [index, [, code, message]] of slips.entries()) {
    const embed = new Embed(page, index);
    await expect(embed.alert).toContainText(message);
    await expect(embed.element).toHaveAttribute("data-code", code);
  }
});

test("properties drive it, and events report it", async ({ host, page }) => {
  const embed = await host(`${SCRIPT}<loop-scope></loop-scope><script>
    const scope = document.querySelector("loop-scope"), seen = [];
    Object.assign(scope, { source: ${JSON.stringify(exampleSource("sum"))}, pipeline: "peel" });
    addEventListener("loopscope-step", ({ detail }) => seen.push(detail));
  </script>`);
  const lastSeen = expect.poll(() => page.evaluate("seen.at(-1)"));
  await lastSeen.toMatchObject({ step: 1, stepCount: 11, phase: "check" });
  await page.evaluate("scope.next()");
  await lastSeen.toMatchObject({ step: 2, phase: "canonicalize" });
  await page.evaluate("scope.step = 'remap-edges'");
  await lastSeen.toMatchObject({ step: 7 });
  await page.evaluate("scope.previous()");
  await expect(embed.heading).toContainText("Step 6 of 11");
  expect(await page.evaluate("[scope.step, scope.stepCount]")).toEqual([6, 11]);

  await page.evaluate("Object.assign(scope, { pipeline: 'unroll<count=2>', step: 'last' }), 0");
  await expect(embed.block("loop.unroll1")).toHaveCount(1);
  await page.evaluate("scope.remove(), document.body.append(scope)");
  await expect(embed.block("loop.unroll1")).toHaveCount(1);
});

test("the editor loads on demand, and an edit is drawn", async ({ host, page }) => {
  const requests = [];
  page.on("request", (it) => requests.push(it.url()));
  const embed = await host(SCRIPT + element('pipeline="peel" editable'));
  await embed.show();
  expect(requests.filter((it) => /Editor/.test(it))).toEqual([]);

  await embed.button("Edit").click();
  await embed.element.evaluate((it) =>
    it.addEventListener("loopscope-edit", ({ detail }) => {
      globalThis.edited = detail;
    }),
  );
  const source = "int f(int x) { do x *= 3; while (x < 9); return x; }";
  await embed.element.getByRole("textbox").fill(source);
  await expect(embed.block("do.body")).toHaveCount(1);
  expect(await page.evaluate(() => globalThis.edited)).toEqual({ source });
  expect(requests.filter((it) => /Editor/.test(it))).toHaveLength(1);
});

test("what is typed under a resting pointer is kept", async ({ host }) => {
  const embed = await host(SCRIPT + element('pipeline="peel" editable'));
  await embed.button("Edit").click();
  const editor = embed.element.getByRole("textbox");
  await editor.locator(".cm-line", { hasText: "sum = 0" }).click();
  await editor.press("End");
  // Text that moves under the pointer gets its event in the very task that inserts it.
  await editor.evaluate((content) => {
    document.execCommand("insertText", false, " // mine");
    content.firstChild.dispatchEvent(new PointerEvent("pointerover", { bubbles: true }));
  });
  await expect.poll(() => embed.element.evaluate(({ source }) => source)).toContain("// mine");
});

test("in an editable embed the passes follow their loop, and the reader can choose another", async ({
  host,
  page,
}) => {
  const embed = await host(
    SCRIPT + element('pipeline="peel" function="sum" loop="for.cond" step="last" editable'),
  );
  await embed.button("Edit").click();
  const [editor, loop] = [
    embed.element.getByRole("textbox"),
    embed.element.getByLabel("Loop", { exact: true }),
  ];
  await editor.locator(".cm-line", { hasText: "sum = 0" }).click();
  await page.keyboard.press("End");
  await page.keyboard.insertText("\nfor (int k = 0; k < 9; k++) a[k] = k;");
  await expect(embed.block("for.body2.peel1")).toHaveCount(1);
  await expect(embed.heading).toContainText("Verify");
  await loop.selectOption("line 3");
  await expect(embed.heading).toContainText("Check");
  await embed.element.locator("[type=range]").press("End");
  await expect(embed.block("for.body.peel1")).toHaveCount(1);

  await editor.fill("int sum(int *a, int n) { return n; }");
  await expect(embed.alert).toContainText("its loop is gone");
  await editor.press("ControlOrMeta+Z");
  await expect(embed.block("for.body.peel1")).toHaveCount(1);
  await editor.fill("int triple(int x) { while (x < 99) x *= 3; return x; }");
  await expect(embed.element.getByLabel("Function")).toHaveValue("triple");
  await expect(loop).toHaveValue("while.cond");
  await expect(embed.alert).toHaveCount(0);
});

test("a forced pass ends on a warning and on the check's verdict", async ({ host }) => {
  const forced = 'pipeline="unroll-and-jam<force;loop=for.cond>" step="last"';
  const embed = await host(SCRIPT + element(forced, gallerySource("stencil-left.c")));
  await expect(embed.heading).toContainText("forced");
  await expect(embed.element.getByRole("status")).toContainText(/Forced.*✗ different/);
});

test("a refused pass opens on its refusal", async ({ host }) => {
  const embed = await host(
    SCRIPT + element('pipeline="unroll-and-jam"', gallerySource("stencil-left.c")),
  );
  await expect(embed.heading).toContainText("Check the dependences ✗ refused");
});

test("names that hold markup stay text", async ({ host, page }) => {
  const name = "<img src=x onerror=alert(1)>";
  const source = exampleSource("sum")
    .replaceAll(/%loop\b/g, `%"${name}"`)
    .replace(/^loop:/m, `"${name}":`);
  const embed = await host(SCRIPT + element('pipeline="peel" step="last"', source));
  await expect(embed.after).toContainText("<img src=x");
  await embed.button("Source").click();
  await expect(page.locator("img")).toHaveCount(0);
});

test("axe finds no violation in either theme", async ({ host, page }) => {
  const jam = 'pipeline="unroll-and-jam<count=2>" step="check-dependences"';
  await host(
    `${SCRIPT}<main><h1>Host</h1>${element(`${jam} theme="dark"`, gallerySource("stencil-left.c"))}
    ${element('pipeline="peel" step="remap-edges" exercise')}</main>`,
  );
  await new Embed(page, 1).show();
  await expect(page.getByText("Predict.")).toBeVisible();
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  const { violations } = await axe.analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual(
    [],
  );
});

test("a bad step can be put right, and an empty playground removes the link", async ({ host }) => {
  const embed = await host(SCRIPT + element('pipeline="peel" step="copy"'));
  await expect(embed.alert).toContainText("No step is");
  await embed.element.evaluate((it) => Object.assign(it, { step: "last" }));
  await expect(embed.block("for.body.peel1")).toHaveCount(1);
  await expect(embed.alert).toHaveCount(0);

  const link = embed.element.getByRole("link", { name: "Playground" });
  await expect(link).toBeVisible();
  await embed.element.evaluate((it) => Object.assign(it, { playground: "" }));
  await expect(link).toHaveCount(0);
});

test("a blank first line counts as a line", async ({ host }) => {
  const source = `\n${gallerySource("sum.c")}`;
  const embed = await host(SCRIPT + element('pipeline="peel"', `\n${source}`));
  await embed.show();
  expect(await embed.element.evaluate((it) => it.source)).toBe(source);
});

test("an exhibit takes the element's theme, and leaves the host's alone", async ({
  host,
  page,
}) => {
  const attributes =
    'pipeline="unroll-and-jam<count=2;loop=for.cond>" step="check-dependences" theme="dark"';
  const embed = await host(SCRIPT + element(attributes, gallerySource("stencil-left.c")));
  await expect(embed.element.locator("svg:has(.reordered)")).toHaveAttribute("data-theme", "dark");
  expect(await page.evaluate(() => document.documentElement.getAttributeNames())).toEqual(["lang"]);
});

test("the graph before stays in sight while the camera is at the copy", async ({ host }) => {
  const attributes = 'pipeline="unroll<count=2>" step="clone-blocks"';
  const embed = await host(SCRIPT + element(attributes, gallerySource("collatz.c")));
  await expect(embed.block("if.end.unroll1")).toBeInViewport();
  await expect(embed.element.locator('.before [data-block="if.end"]')).toBeInViewport({ ratio: 1 });
});

test("on a phone the graph is tall, and nothing that is said hides in a box", async ({
  host,
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 720 });
  const embed = await (await host(SCRIPT + element('pipeline="peel<count=1>" exercise'))).show();
  await expect(embed.element.getByRole("list", { name: "Key" })).toContainText("back edge");
  while (!(await embed.button("Check").isVisible())) {
    await embed.button("Next step").click();
    await embed.show();
  }
  await embed.element.locator(".quiz input").first().check();
  await embed.button("Check").click();
  expect((await embed.after.boundingBox()).height).toBeGreaterThan(350);
  for (const box of [embed.element, embed.body, embed.element.locator(".explanation")])
    expect(await box.evaluate((it) => it.scrollHeight - it.clientHeight)).toBe(0);
});
