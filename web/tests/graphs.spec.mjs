// What the two graphs show, and how they move.
import { expect, test } from "./playground.mjs";
import { branchyFunction } from "./programs.mjs";

/** Steps into the cloning, and returns where the copy was when it appeared, and where its original was. */
async function watchCloning(app) {
  await app.goToPhase("close SSA");
  return app.after.evaluate((svg) => {
    const { promise, resolve } = Promise.withResolvers();
    const placeOf = (name) =>
      svg.querySelector(`[data-block="${name}"]`)?.getAttribute("transform").replace(",", " ");
    new MutationObserver(() => {
      if (placeOf("loop.peel1"))
        resolve({ copy: placeOf("loop.peel1"), original: placeOf("loop") });
    }).observe(svg, { childList: true, subtree: true });
    document.querySelector('[aria-label="Next step"]').click();
    return promise;
  });
}

test("a copy slides out of its original", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  const { copy, original } = await watchCloning(app);
  expect(copy).toBe(original);
  await expect
    .poll(async () => {
      const [upper, lower] = [
        await app.block("loop.peel1").boundingBox(),
        await app.block("loop").boundingBox(),
      ];
      return upper.y + upper.height < lower.y;
    })
    .toBe(true);
});

test("under reduced motion a copy appears in its place at once", async ({ app, page }) => {
  const { copy, original } = await watchCloning(app);
  expect(copy).not.toBe(original);
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
  await app.settled();
  await expect(app.block("loop.peel1")).toHaveAttribute("transform", copy);
});

test("blocks keep their order from the cloning to the end", async ({ app }) => {
  const order = async () => {
    await app.settled();
    return app.after.locator("[data-block]").evaluateAll((blocks) => {
      const top = (block) => block.getBoundingClientRect().top;
      return blocks.sort((a, b) => top(a) - top(b)).map((it) => it.dataset.block);
    });
  };
  for (const phase of ["clone blocks", "remap operands", "remap edges", "resolve phis", "verify"]) {
    await app.goToPhase(phase);
    expect(await order(), phase).toEqual(["entry", "loop.peel1", "loop", "done"]);
  }
});

test("the before side shows the input or the previous step", async ({ app }) => {
  await app.select("Detail").selectOption("full");
  await app.goToPhase("remap edges");
  await expect(app.block("loop.peel1", app.before)).toHaveCount(0);
  await app.select("What the before side shows").selectOption("previous");
  await expect(app.block("loop.peel1", app.before)).toBeVisible();
  await expect(app.block("entry", app.before)).not.toContainText("%loop.peel1");
  await app.button("Next step").click();
  await expect(app.block("entry", app.before)).toContainText("%loop.peel1");
});

test("a graph pans and zooms until it is told to follow again", async ({ app, page }) => {
  const box = () => app.block("done").locator(".box").boundingBox();
  const start = await box();
  await page.mouse.move(700, 200);
  await page.mouse.down();
  await page.mouse.move(740, 230);
  await page.mouse.up();
  expect((await box()).x - start.x).toBeCloseTo(40, 0);
  expect((await box()).y - start.y).toBeCloseTo(30, 0);
  await page.mouse.wheel(0, 300);
  await expect.poll(async () => (await box()).width).toBeLessThan(start.width * 0.9);
  await app.button("Follow").click();
  expect(await box()).toEqual(start);
});

test("changes stand out, and what was removed lingers as a ghost for one step", async ({ app }) => {
  await app.goToPhase("remap edges");
  await expect(app.after.locator(".edge.changed")).toHaveCount(2);
  await expect(app.after.locator(".edge.ghost")).toHaveCount(2);
  await expect(app.block("entry").locator(".changed")).toHaveText("%loop.peel1");
  await expect(app.block("loop.peel1")).toHaveClass(/copy/);
  await app.goToPhase("clean up");
  await expect(app.block("loop.peel1").locator("text.ghost").first()).toContainText("phi");
  await expect(app.after.locator(".ghost[data-block]")).toHaveCount(0);
  await expect(app.after.locator("[data-block]")).toHaveCount(4);
  await app.goToPhase("verify");
  await expect(app.after.locator(".ghost, .changed")).toHaveCount(0);
});

test("a removed block stays as a ghost, and a moved line flies to its new block", async ({
  app,
  page,
}) => {
  await app.visitExample("leftovers", "cleanup");
  await expect(app.block("else")).toBeVisible();
  const place = await app.block("else").locator(".box").boundingBox();
  await app.goToPhase("fold branches");
  await expect(app.block("else")).toHaveCount(0);
  await expect(app.after.locator(".gone")).toContainText("removed");
  expect((await app.after.locator(".gone .box").boundingBox()).x).toBeCloseTo(place.x, -1);
  await app.goToPhase("remove dead code");
  await expect(app.after.locator(".gone")).toHaveCount(0);

  await page.emulateMedia({ reducedMotion: "no-preference" });
  const fliers = await app.after.evaluate((svg) => {
    const { promise, resolve } = Promise.withResolvers();
    new MutationObserver(() => {
      if (svg.querySelector(".arrived"))
        resolve([...svg.querySelectorAll(".flier")].map((it) => it.textContent));
    }).observe(svg, { childList: true, subtree: true });
    document.querySelector('[aria-label="Next step"]').click();
    return promise;
  });
  expect(fliers).toEqual(["%plus = add i32 %x, 8", "ret i32 %plus"]);
  await expect(app.after.locator(".flier, .in-flight, .leaving")).toHaveCount(0);
  await expect(app.after.locator(".gone .badge")).toHaveText(Array(2).fill("merged into entry"));
});

test("pointing lights a definition, its uses and its copies, in both graphs and the text", async ({
  app,
}) => {
  await app.goToPhase("remap operands");
  await app.button("Edit IR").click();
  await app.block("loop").locator('.def[data-name="x"]').hover();
  for (const place of [app.before, app.after, app.editor])
    await expect(place.locator(".lit")).toHaveText(["%x", "%x"]);
  await expect(app.after.locator(".kin")).toHaveText(["%x.peel1", "%x.peel1"]);

  await app.block("loop.peel1").locator('.def[data-name="p.peel1"]').hover();
  for (const place of [app.before, app.after, app.editor])
    await expect(place.locator(".kin")).toHaveText(["%p", "%p"]);

  await app.editor.locator('[data-name="done"]').first().hover();
  await expect(app.block("done").locator(".title")).toHaveClass(/lit/);
  await expect(app.edge("loop", "done")).toHaveClass(/lit/);
  await app.heading.hover();
  await expect(app.page.locator(".lit, .kin")).toHaveCount(0);
});

test("blocks show full text, a compact form or names alone", async ({ app }) => {
  await app.select("Detail").selectOption("names");
  await expect(app.after.locator("[data-inst]")).toHaveCount(0);
  await app.select("Detail").selectOption("compact");
  await expect(app.block("loop")).toContainText("%more");
  const compact = await app.block("loop").textContent();
  await app.select("Detail").selectOption("full");
  await expect(app.block("loop")).toContainText("%p = getelementptr i32, ptr %a, i64 %i");
  expect(compact.length).toBeLessThan((await app.block("loop").textContent()).length);
});

test("a loop collapses to one box, and expands again", async ({ app }) => {
  await app.visitExample("nest", "peel<count=1;loop=row>");
  await app.after.locator('[data-loop="cell"] text').click();
  await app.button("Collapse this loop").click();
  await expect(app.block("cell")).toHaveCount(0);
  await expect(app.block("row")).toBeVisible();
  await app.after.locator(".collapsed").click();
  await app.button("Expand this loop").click();
  await expect(app.block("cell")).toBeVisible();
});

test("a large function opens on its loop, and the rest is drawn as it comes into view", async ({
  app,
}) => {
  await app.select("Detail").selectOption("full");
  await app.openSource(branchyFunction({ around: 32, inside: 1 }), "branchy");
  await expect(app.after.locator("[data-block]")).toHaveCount(200);
  await expect(app.block("loop").locator("[data-inst]").first()).toBeInViewport();
  await expect(app.block("entry")).not.toBeInViewport();
  await app.after.hover();
  await app.page.mouse.down();
  await app.page.mouse.move(1000, 3000);
  await app.page.mouse.up();
  await expect(app.block("pre20")).toContainText("icmp");
  await app.button("All").click();
  await expect(app.block("entry")).toBeInViewport();
  await expect(app.block("done")).toBeInViewport();
});

test("marks and a map lead to what is out of view", async ({ app, page }) => {
  await expect(page.locator(".beyond, .minimap")).toHaveCount(0);
  await app.openSource(branchyFunction({ around: 32, inside: 1 }), "branchy");
  const pane = page.getByRole("region", { name: "After" });
  const above = pane.getByRole("button", { name: /blocks above$/ });
  const count = async () => Number.parseInt(await above.getAttribute("aria-label"), 10);
  const first = await count();
  expect(first).toBeGreaterThan(80);
  await above.click();
  await expect.poll(count).toBeLessThan(first);
  await pane.getByRole("img", { name: /^Map/ }).click({ position: { x: 22, y: 1 } });
  await expect(app.block("entry")).toBeInViewport();
  await expect(above).toHaveCount(0);
});
