// The keyboard, screen readers and axe.
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./playground.mjs";

async function expectNoViolation(page, scope = "html") {
  // The page has no frames, so axe need not open a second page to gather results.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    // Describing each element that passes takes time, and nothing reads it.
    .options({ resultTypes: ["violations"] })
    .include(scope)
    .analyze();
  expect(
    violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    ),
  ).toEqual([]);
}

/** Only colours differ between the themes, and these two panels hold all that the others use. */
const PANELS = {
  light: ["Diff", "Maps", "Legality", "Invariants", "Trees", "Edits"],
  dark: ["Diff", "Invariants"],
};

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds no violation in the ${colorScheme} theme`, async ({ unopened: app, page }) => {
    await page.emulateMedia({ colorScheme });
    await app.visit("");
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await app.goToPhase("remap edges");
    await app.editor.getByText("return").hover();
    await expectNoViolation(page);
    for (const panel of PANELS[colorScheme]) {
      await app.openPanel(panel);
      await expect(app.panel.getByRole("listitem").first()).toBeVisible();
      await expectNoViolation(page, ".drawer");
    }
    for (const opener of ["Examples", "Share", "Help", "Add a pass"]) {
      await app.button(opener).click();
      await expect(app.dialog.locator("strong, kbd, .refused").first()).toBeVisible();
      await expectNoViolation(page, "dialog");
      await page.keyboard.press("Escape");
    }
    await app.select("Transform").selectOption("clone by hand…");
    await app.button("peel").click();
    await expectNoViolation(page, ".workspace");
    await app.button("Back to steps").click();
    await app.editor.fill("define %oops");
    await expect(app.alert).toBeVisible();
    await expectNoViolation(page, ".workspace");
  });
}

test("axe finds no violation on a phone", async ({ unopened: app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await app.visit("");
  await expect(app.editor).toBeInViewport();
  await expect(app.button("Show before")).toBeVisible();
  await expectNoViolation(page);
});

test("Tab reaches every control, and the editor does not trap it", async ({ app, page }) => {
  await app.button("Edit IR").click();
  await app.openPanel("Trees");
  await expect(app.panel.getByRole("listitem").first()).toBeVisible();
  const unreached = await page.evaluateHandle(() => {
    const controls = document.querySelectorAll("button, select, input, [contenteditable]");
    // Arrow keys reach the other tabs.
    const left = new Set(
      [...controls].filter(
        (it) => it.checkVisibility() && !it.matches(":disabled, [aria-selected=false]"),
      ),
    );
    addEventListener("focusin", ({ target }) => left.delete(target));
    return left;
  });
  const count = await unreached.evaluate((it) => it.size);
  expect(count).toBeGreaterThan(20);
  await app.button("Examples").focus();
  for (let press = 0; press < count + 5; press++) await page.keyboard.press("Tab");
  expect(await unreached.evaluate((left) => [...left].map((it) => it.outerHTML))).toEqual([]);
});

test("the keyboard works tabs, dialogs and pointing", async ({ app, page }) => {
  await app.button("Details").press("Enter");
  await page.getByRole("tab", { name: "Diff" }).press("ArrowRight");
  await expect(page.getByRole("tab", { name: "Maps", selected: true })).toBeFocused();
  await app.expectStep(1);
  await app.button("Add a pass").press("Enter");
  await expect(app.dialog).toHaveAccessibleName("The loop at %loop");
  await page.keyboard.press("Escape");
  await expect(app.button("Add a pass")).toBeFocused();
  await app.explanation.getByRole("button", { name: "%loop" }).focus();
  await expect(app.block("loop").locator(".title")).toHaveClass(/lit/);
});

test("a dialog that has closed does not take the focus back", async ({ app, page }) => {
  await app.button("Add a pass").press("Enter");
  await expect(app.dialog).toBeVisible();
  await app.button("Details").evaluate((button) => {
    document.querySelector("dialog[open]").close();
    button.focus();
  });
  await expect(page.locator("dialog")).toHaveCount(0);
  await expect(app.button("Details")).toBeFocused();
});

test("each step is announced through one lasting live region", async ({ app, page }) => {
  const region = await page.locator("main [aria-live=polite][aria-atomic=true]").elementHandle();
  await app.goToPhase("clone blocks");
  expect(await region.evaluate((it) => it.isConnected && it.textContent)).toMatch(
    /^Step 5 of 11 .*%loop\.peel1/,
  );
});
