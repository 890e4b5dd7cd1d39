// The engine in its worker: long work, cancelling and failure.
import { exampleSource, expect, test } from "./playground.mjs";

/**
 * Serves the real worker, except that a request which mentions `trigger` first runs `mischief`.
 * Returns a function that leaves later workers alone.
 */
async function tamper(context, trigger, mischief) {
  const prelude = `addEventListener("message", ({ data }) => {
    if (data.includes?.(${JSON.stringify(trigger)})) (${mischief})();
  });`;
  await context.route("**/worker.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: prelude + (await response.text()) });
  });
  return () => context.unroute("**/worker.js");
}

// A worker may still be starting when its test ends.
test.afterEach(({ context }) => context.unrouteAll({ behavior: "ignoreErrors" }));

test("long work shows progress, and can be cancelled and tried again", async ({
  unopened: app,
  page,
  context,
}) => {
  const restore = await tamper(context, "@find", () => {
    postMessage({ progress: 0.25 });
    while (true);
  });
  await app.visit();
  await app.pickFile(exampleSource("search"));
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", "0.25");
  await app.button("Edit IR").click();
  await app.button("Cancel").click();
  await expect(app.alert).toContainText("Cancelled");
  await expect(app.editor).toContainText("@find");
  await restore();
  await app.button("Try again").click();
  await expect(app.block("scan")).toBeVisible();
  await expect(app.alert).toHaveCount(0);
});

test("a survey that never ends holds up no step", async ({ unopened: app, context }) => {
  await tamper(context, '"op":"loops"', () => {
    while (true);
  });
  await app.visit();
  await app.button("Add a pass").click();
  await expect(app.dialog).toContainText("Trying each pass");
  await app.button("unroll N").click();
  await app.expectStep(12);
});

test("a check that never ends holds up no step and no run", async ({
  unopened: app,
  page,
  context,
}) => {
  await tamper(context, '"op":"check"', () => {
    while (true);
  });
  await app.visit();
  await app.goToEnd();
  await expect(app.explanation).toContainText("Checking");
  await app.goToPhase("remap edges");
  await app.button("Run").click();
  await expect(page.getByRole("row", { name: /^Outcome/ })).toContainText("returns");
});

test("after a crash the text is intact, and stepping starts a new engine", async ({
  unopened: app,
  context,
}) => {
  const restore = await tamper(context, '"step":6', () => {
    TextEncoder.prototype.encodeInto = TextDecoder.prototype.decode = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await app.visit();
  await app.openSource(exampleSource("search"), "find");
  await app.button("remap edges").click();
  await expect(app.alert).toContainText(/The engine stopped.*unreachable/);
  await app.button("Edit IR").click();
  await expect(app.editor).toContainText("@find");
  await restore();
  await app.goToPhase("verify");
  await expect(app.block("scan.peel1")).toHaveCount(1);
  await expect(app.alert).toHaveCount(0);
});

test("an engine that cannot be loaded is reported, and can be tried again", async ({
  unopened: app,
  page,
  context,
}) => {
  await context.route("**/*.wasm", (route) => route.abort());
  await page.goto(app.url);
  await expect(app.alert).toContainText("The engine stopped");
  await context.unroute("**/*.wasm");
  await app.button("Try again").click();
  await app.expectStep(5);
});
