// What unswitching and unroll-and-jam show beside the graphs, and breaking their rules.
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./playground.mjs";

const region = (page, name) => page.getByRole("region", { name, exact: true });

async function expectAccessible(page) {
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  const { violations } = await axe.include(".exhibit, .rule-bar").analyze();
  expect(violations.map(({ id }) => id)).toEqual([]);
}

test("a click on a candidate unswitches on it", async ({ app, page }) => {
  const chosen = region(page, "Candidates").getByRole("row").filter({ hasText: "Chosen" });
  await app.openExample("Two candidates");
  await page.getByRole("button", { name: "rank candidates" }).first().click();
  await expect(chosen).toContainText("filled");
  await expectAccessible(page);
  await page
    .getByRole("row", { name: /verbose/ })
    .getByRole("cell")
    .first()
    .click();
  await expect(chosen).toContainText("verbose");
  await app.goToPhase("rebuild nest");
  await expect(app.block("entry")).toContainText("if (verbose)");
  await app.goToPhase("rank candidates");
  await app.button("Show all candidates").click();
  await expect(chosen).toContainText("filled");
});

test("the forest shows a move, and the checklist says why a value is uniform", async ({
  app,
  page,
}) => {
  await app.openExample("A loop changes parent");
  await app.goToPhase("rebuild nest");
  const forest = region(page, "Loop forest");
  await expect(forest.locator("li li")).toHaveText(["while.cond"]);
  await expect(forest.locator("[data-fate]")).toHaveText(["while.cond moved"]);

  await app.openExample("Unswitch on a uniform", "SPIR-V shaders");
  await expect(app.select("Function")).toHaveValue("main");
  await app.goToPhase("rank candidates");
  await expect(region(page, "Candidates")).toContainText("depends only on %options");
  await app.openPanel("Legality");
  await expect(app.panel).toContainText("depends only on %options");
});

test("an illegal nest shows its reversed arrows, and goes wrong when forced", async ({
  app,
  page,
}) => {
  const [space, rules] = [region(page, "Iteration space"), region(page, "Rules")];
  await app.openExample("An illegal stencil");
  await app.goToPhase("check dependences");
  await expect(space.locator(".original .reversed")).toHaveCount(0);
  await expect(space.locator(".reordered .reversed")).toHaveCount(6);
  await expect(space.getByRole("row").last()).toHaveText(/\(1, −1\)✗ Reversed/);
  // The tests ask for reduced motion, so nothing plays unasked.
  await expect(space.locator(".waiting")).toHaveCount(0);
  await space.getByRole("slider").fill("2");
  await expect(space.locator(".original .now")).toHaveClass(/sub/);
  await expect(space.locator(".reordered .now")).toHaveClass(/fore/);
  await app.button("Play the order").click();
  await expect(space.locator(".reordered .now")).toHaveClass(/sub/);
  await expectAccessible(page);

  await app.button("Do it anyway").click();
  await expect(rules).toContainText("Forced");
  await expect(app.heading).toContainText("Check the dependences");
  await expect(app.select("Transform")).toHaveValue(/^unroll-and-jam/);
  await app.button("See the check").click();
  await expect(app.explanation).toContainText(
    /different: \w+\[\d+\]\[\d+\] is \S+ before and \S+ after/,
  );
  await app.button("Run the input that fails").click();
  await expect(page.locator(".arguments input")).toHaveValue(/\[/);
  await app.button("Back to steps").click();
  await app.button("Stop forcing").click();
  await expect(rules).toContainText("Refused");
});

test("the remedy jams the fast copy, whose parts and copies keep their colours", async ({
  app,
}) => {
  await app.openExample("Arrays that may overlap");
  await app.button("Run version<alias> first").click();
  await expect(app.select("Loop")).toHaveValue("for.cond.fast1");
  await app.goToEnd();
  await expect(app.explanation).toContainText("no difference");
  await expect(app.block("for.cond2.fast1.jam1")).toHaveClass(/ sub\b/);
  await expect(app.after.locator(".tab")).toHaveText(["Fore", "Sub", "Aft"]);
  await expect(app.block("for.cond2.fast1").locator("text.copy")).toContainText(["j4 = φ(0, j5)"]);
});
