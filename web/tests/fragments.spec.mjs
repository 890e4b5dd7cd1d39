// C as it is posted: what was assumed, taking that over, and pragmas.
import { readFileSync } from "node:fs";
import { expect, test } from "./playground.mjs";

const posted = (name) =>
  readFileSync(new URL(`../../tests/fragments/posted/${name}.c`, import.meta.url), "utf8");

const pipelineOf = (page) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get("pipeline");

test("a pasted loop shows what was assumed, which can be taken over and undone", async ({
  app,
  page,
}) => {
  const source = posted("declarations-first");
  await app.pasteProgram(source);
  const reading = page.getByRole("region", { name: "How the text was read" });
  await reading.getByText("4 repairs").click();
  await expect(reading.getByRole("listitem")).toContainText([
    "return sum",
    "into a function",
    "int N, int M and double A[restrict][M]",
    "nothing overlaps A",
  ]);
  await app.goToEnd();
  await expect(app.explanation).toContainText("✓ no difference");

  await app.button("Put these in the source").click();
  await expect
    .poll(() => app.source())
    .toContain("double fragment(int N, int M, double A[restrict][M])");
  await app.settled();
  await expect(reading).toBeHidden();
  await expect(app.alert).toBeHidden();

  await app.editor.press("ControlOrMeta+Z");
  await expect.poll(() => app.source()).toBe(source);
  await expect(reading).toContainText("4 repairs");
});

test("markup in a repair stays text", async ({ app, page }) => {
  await app.pasteProgram("#include <b>\nfor (i = 0; i < n; i++) a[i] = 0;");
  await page.getByText(/^\d repairs$/).click();
  await expect(page.locator(".repairs li").first()).toContainText("left out <b>");
});

test("a pragma chooses the first pass and its loop when its program is opened", async ({
  app,
  page,
}) => {
  await app.openSource(`void first(int n) { while (n) n--; }\n${posted("pragma")}`, "saxpy");
  await expect.poll(() => pipelineOf(page)).toBe("unroll<count=4;runtime;loop=for.cond>");
  await app.pasteProgram(posted("matrix-product"));
  await expect.poll(() => pipelineOf(page)).toBe("unroll-and-jam<count=2;loop=for.cond>");
});

test("a pragma counts when it is pasted over the source, but not on later edits", async ({
  app,
  page,
}) => {
  await app.pasteProgram(posted("bare-loop"));
  await app.rewrite(
    "for (i = 0; i < n; i++)\n#pragma unroll 3\nfor (j = 0; j < n; j++) a[i] += j;",
  );
  await expect.poll(() => pipelineOf(page)).toBe("unroll<count=3;runtime;loop=for.cond2>");
  await app.addPass("cleanup");
  const chosen = "unroll<count=3;runtime;loop=for.cond2>,cleanup";
  await expect.poll(() => pipelineOf(page)).toBe(chosen);

  await app.typeAfter("a[i] += j;", " // more");
  await page.getByText(/^\d repairs$/).click();
  await app.button("Put these in the source").click();
  await expect.poll(() => app.source()).toContain("void fragment(");
  await app.reload();
  expect(pipelineOf(page)).toBe(chosen);
});
