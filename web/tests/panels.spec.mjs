// The tabs of the details drawer.
import { expect, test } from "./playground.mjs";

test("the diff compares with whatever the before side shows", async ({ app }) => {
  await app.goToPhase("remap edges");
  await app.openPanel("Diff");
  await expect(app.panel.locator(".removed").first()).toContainText("br label %loop");
  await expect(app.panel.locator(".added", { hasText: "loop.peel1:" })).toHaveCount(1);
  await app.select("What the before side shows").selectOption("previous");
  await expect(app.panel.locator(".added")).toHaveText([
    /br label %loop\.peel1/,
    /br i1 %more\.peel1/,
  ]);
});

test("the maps, edits and trees follow the step", async ({ app }) => {
  await app.openPanel("Maps");
  await expect(app.panel).toContainText("Nothing has been copied yet");
  await app.goToPhase("clone blocks");
  await expect(app.panel).toContainText("%loop → %loop.peel1");
  await expect(app.panel).toContainText("%total → %total.peel1");
  await app.openPanel("Edits");
  await expect(app.panel).toContainText("%x.peel1 = load");
  await app.openPanel("Trees");
  const [forest, dominators] = [0, 1].map((it) =>
    app.panel.locator(".tree").nth(it).locator(".name"),
  );
  await expect(dominators).toHaveText(["entry", "loop", "done"]);
  await app.goToPhase("verify");
  await expect(forest).toHaveText(["%loop"]);
  await expect(dominators.nth(1)).toHaveText("loop.peel1");
});

test("a broken invariant points at its instruction", async ({ app, page }) => {
  await app.goToPhase("remap edges");
  await page.getByRole("button", { name: /invariants? broken/ }).click();
  const breach = app.panel.locator(".fails li", { hasText: "%acc.peel1" }).first();
  await breach.getByRole("button", { name: "Show" }).click();
  await expect(app.after.locator(".culprit")).toContainText("%acc.peel1 = phi");
  await app.goToPhase("verify");
  await expect(app.panel.locator(".fails")).toHaveCount(0);
  await expect(app.after.locator(".culprit")).toHaveCount(0);
});

test("the checklist says which condition refuses a loop, and where", async ({ app }) => {
  await app.openExample("A refusal");
  await app.openPanel("Legality");
  await expect(app.panel.locator(".fails")).toContainText("noduplicate");
  await expect(app.panel.locator(".holds").first()).toBeVisible();
  await app.button("Show").click();
  await expect(app.after.locator(".culprit")).toContainText("barrier()");
});
