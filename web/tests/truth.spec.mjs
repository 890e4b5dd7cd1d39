// What the page shows and saves is true of the text and the passes beside it.
import { expect, gallerySource, linkTo, test } from "./playground.mjs";

test("while the source has an error, no result is shown or saved", async ({
  unopened: app,
  page,
}) => {
  await app.visit("");
  await app.goToEnd();
  await expect(page.locator(".check")).toBeVisible();
  await app.typeAfter("sum = 0", "@");
  await expect(app.block("for.body")).toBeHidden();
  await expect(page.locator(".check, .verdict")).toHaveCount(0);
  await app.button("Share").click();
  for (const name of [/^LLVM IR/, /^SVG/, /^Copy embed code/])
    await expect(app.dialog.getByRole("button", { name })).toBeDisabled();
  await app.button("Close").click();
  await page.goto(await app.copied("link"));
  await expect(app.editor).toContainText("@");
});

test("a refused pass opens on its refusal, which the timeline and the bar point at", async ({
  unopened: app,
  page,
}) => {
  await app.visit(
    linkTo(gallerySource("stencil-left.c"), { pipeline: "unroll-and-jam<loop=for.cond>" }),
  );
  await expect(app.heading).toContainText("Check the dependences ✗ refused");
  await expect(page.locator(".timeline .refusal")).toHaveAttribute("aria-current", "step");
  await expect(page.getByText("Invariants hold")).toHaveCount(0);
  const number = (await app.heading.textContent()).match(/Step (\d+)/)[1];
  await app.goToPhase("partition");
  await app.button(`✗ Refused at step ${number}`).click();
  await app.expectStep(number);
  await app.button("✗ Why it is refused").click();
  await expect(app.panel).toHaveAccessibleName("Legality");
});

test("the last step of a refused pass gives the reason", async ({ unopened: app }) => {
  const source = gallerySource("sum.c").replace("i < n", "i < n - 1");
  await app.visit(linkTo(source, { pipeline: "unroll<full;loop=for.cond>" }));
  await app.goToEnd();
  await expect(app.explanation).toContainText(/Undo the preparation.*was refused: .*run time/);
});

test("a bad count does not stay in its field", async ({ app, page }) => {
  for (const count of ["0", "1.5", "", "99999999"]) {
    await page.getByLabel("Count").fill(count);
    await page.keyboard.press("Enter");
    await expect(page.getByLabel("Count")).toHaveValue("1");
    await expect(app.alert).toContainText("whole number");
    await app.button("Dismiss").click();
  }
  await page.getByLabel("Count").fill("3");
  await page.keyboard.press("Enter");
  await app.button("Undo").click();
  await expect(page.getByLabel("Count")).toHaveValue("1");
});

test("a forced result that reverses a dependence is not green, even where no input differs", async ({
  unopened: app,
  page,
}) => {
  const source =
    "unsigned total; void f(void) { for (int i = 0; i < 4; i++) for (int j = 0; j < 4; j++) total += i ^ j; }";
  await app.visit(linkTo(source, { pipeline: "unroll-and-jam<force;loop=for.cond>" }));
  await app.goToEnd();
  await expect(page.locator(".check.inconclusive")).toContainText("a dependence is reversed");
  await app.button("Run both").click();
  await expect(page.locator(".drawer .check.inconclusive")).toBeVisible();
});
