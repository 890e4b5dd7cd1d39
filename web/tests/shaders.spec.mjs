// SPIR-V in the editor, in files, and in a run.
import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { expect, gallerySource, native, test } from "./playground.mjs";

const shader = (name) => gallerySource(`${name}.spvasm`);
const api = (request) => JSON.parse(native(["api"], `${JSON.stringify({ api: 1, ...request })}\n`));

test("a shader is highlighted, even with a mistake, and its ids link to the graph", async ({
  app,
}) => {
  await app.openExample("Break and continue", "SPIR-V shaders");
  await expect(app.block("merge").locator(".badge.merge")).toHaveText("merge of header");
  await app.button("Edit IR").click();
  await expect(app.editor.locator(".ir-label", { hasText: "%header" })).toBeInViewport();

  await app.editor.locator('[data-name="limit"]').first().hover();
  await expect(app.after.locator("tspan.lit")).toHaveText(["%limit", "%limit"]);
  await app.block("entry").locator('[data-name="n"]').hover();
  await expect(app.editor.locator(".lit").last()).toHaveText("%n");

  await app.pickFile(
    shader("skip").replace("OpIAdd %int %sum", "OpIAdd %int %typo"),
    "skip.spvasm",
  );
  await app.alert.getByRole("button", { name: /^Line/ }).click();
  await expect(app.editor.locator(".cm-lintRange-error")).toHaveText("%typo");
  await expect(app.editor.locator(".ir-keyword").last()).toHaveText("OpFunctionEnd");
  await app.openExample("Peel a sum", "C and LLVM IR");
  await expect(app.editor.locator(".ir-keyword")).toHaveText(["for", "return"]);
});

test("a binary of either byte order opens as assembly, and is offered as a binary again", async ({
  app,
  page,
}) => {
  const little = Buffer.from(api({ op: "assemble", source: shader("power") }).binary, "base64");
  const { source } = api({ op: "disassemble", binary: little.toString("base64") });
  const { output } = api({ op: "opt", source, pipeline: "peel<count=1>" });
  const firstExport = app.dialog.getByRole("button", { name: /^SPIR-V/ }).first();

  await app.pickFile(little.subarray(0, 30), "cut.spv");
  await expect(app.alert).toContainText("cut.spv could not be read: ");
  await app.pickFile(little, "little");
  await expect(app.select("Function")).toHaveValue("main");
  expect((await app.exported("SPIR-V assembly")).toString()).toBe(output);

  await app.pickFile(shader("skip"), "skip.spvasm");
  await expect(app.block("skip")).toBeVisible();
  await app.button("Share").click();
  await expect(firstExport).toContainText("assembly");
  await app.button("Close").click();

  await app.drop(Buffer.from(little).swap32(), "big");
  await expect(app.after).toContainText("OpFMul");
  await page.reload();
  await expect(app.after).toContainText("OpFMul");
  await app.button("Share").click();
  const [download] = await Promise.all([page.waitForEvent("download"), firstExport.click()]);
  expect(download.suggestedFilename()).toBe("main.spv");
  expect(readFileSync(await download.path(), "base64")).toBe(
    api({ op: "assemble", source: output }).binary,
  );
});

test("pasted GLSL gets its command, ready to copy", async ({ app, page }) => {
  await app.paste("#version 450\nlayout(local_size_x = 1) in;\nvoid main() {}\n");
  await app.alert.getByRole("button", { name: "Copy" }).click();
  await expect(app.button("Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /^glslangValidator .*-S comp .*\.spv$/,
  );
});

test("a shader runs on named inputs, and shows its outputs on both sides", async ({
  app,
  page,
}) => {
  await app.openExample("Unroll over a buffer", "SPIR-V shaders");
  await app.button("Run").click();
  await page.getByRole("textbox", { name: "data", exact: true }).fill("[10,20,30]");
  await page.getByRole("textbox", { name: "n", exact: true }).fill("3");
  await expect(page.getByRole("row", { name: /^data/ }).getByRole("cell")).toHaveText([
    /^\[60\b/,
    /^\[60\b/,
  ]);
  await expect(page.locator(".check")).toContainText("✓ no difference");
  expect(
    (await new AxeBuilder({ page }).setLegacyMode().include(".drawer").analyze()).violations,
  ).toEqual([]);

  // Only the timer gets past the second block.
  await app.button("Play").click();
  await expect(page.getByRole("slider", { name: "Scrub through the run" })).not.toHaveValue(
    /^[01]$/,
  );
});
