// Exercises, what a teacher copies from the playground, and the lessons.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Embed } from "./embeds.mjs";
import { expect, Playground, test } from "./playground.mjs";
import { startServer } from "./server.mjs";

async function nextQuestion(app) {
  await app.settled();
  while (!(await app.page.getByText("Predict.").isVisible())) {
    await app.button("Next step").click();
    await app.settled();
  }
}

test("a shared exercise asks before it shows, and explains a wrong answer", async ({
  app,
  page,
}) => {
  await app.goToEnd();
  const link = await app.copied("exercise link");
  await page.goto("about:blank");
  await page.goto(link);
  await app.expectStep(1);
  await expect(page.getByRole("navigation", { name: "Timeline" })).toHaveCount(0);

  await nextQuestion(app);
  await expect(app.explanation).toContainText("live out");
  await page.getByRole("checkbox", { name: "%total", exact: true }).press("Space");
  await app.button("Check").click();
  await expect(app.explanation.getByRole("status")).toContainText("Right.");
  await expect(app.after).not.toContainText("lcssa");
  await app.button("Show the step").click();
  await expect(app.after).toContainText("lcssa");

  await nextQuestion(app);
  while (!(await app.explanation.textContent()).includes("Where will it lead?")) {
    await app.button("Skip").click();
    await nextQuestion(app);
  }
  const now = (await app.explanation.locator("legend").textContent()).match(/leads to (\S+)\. /)[1];
  await page.getByRole("radio", { name: now, exact: true }).check();
  await app.button("Check").click();
  await expect(app.explanation.getByRole("status")).toContainText(
    `Not quite. ${now} is where it leads before this step.`,
  );
  await expect(page.getByText("1 of 2 right")).toBeVisible();
});

test("a double click on Check shows the explanation, and a reload keeps the score", async ({
  app,
  page,
}) => {
  await app.button("Exercise").click();
  await nextQuestion(app);
  await page.getByRole("checkbox", { name: "%total", exact: true }).check();
  await app.button("Check").dblclick();
  await app.settled();
  await expect(app.explanation.getByRole("status")).toContainText("Right.");
  await app.button("Show the step").click();
  await app.reload();
  await expect(page.getByText("1 of 1 right")).toBeVisible();
  await expect(app.after).toContainText("lcssa");
  expect(await app.copied("link")).not.toContain("right=");

  await app.button("Exercise").click();
  await app.button("Exercise").click();
  await expect(page.getByText("1 of 1 right")).toBeVisible();
  await app.button("Start again").click();
  await expect(page.getByText("some steps ask before they show")).toBeVisible();
});

test("quick clicks on Next pass over no step that might ask", async ({ app }) => {
  await app.button("Exercise").click();
  await app.expectStep(1);
  await app.settled();
  await app.button("Next step").click();
  await app.expectStep(2);
  await app.button("Next step").evaluate((next) => {
    for (let click = 0; click < 4; click++) next.click();
  });
  await app.settled();
  await app.expectStep(3);
});

test("copied embed code and iframe code show the same step on another site", async ({
  page,
  browser,
}) => {
  const playground = await startServer({ headers: { "access-control-allow-origin": "*" } });
  const app = new Playground(page, playground.url);
  await app.visit("");
  await app.goToPhase("remap edges");
  await app.select("What the before side shows").selectOption("previous");
  await app.button("Go edge by edge").click();
  await app.button("Next step").click();
  await expect(app.heading).toContainText("· 2 of");
  const heading = await app.heading.textContent();
  const code = [await app.copied("iframe code"), await app.copied("embed code")];
  const site = await startServer({ pages: { "index.html": `<!doctype html>${code.join("")}` } });

  await page.goto(site.url);
  for (const within of [page.frameLocator("iframe"), page]) {
    const embed = await new Embed(within).show();
    await expect(embed.heading).toHaveText(heading);
    await expect(embed.element.locator('.before [data-block="for.body.peel1"]')).toHaveCount(1);
  }
  const withoutScripts = await browser.newPage({ javaScriptEnabled: false });
  await withoutScripts.goto(site.url);
  expect(await withoutScripts.locator("img").evaluate((it) => it.naturalWidth)).toBeGreaterThan(
    100,
  );
  await withoutScripts.close();
  for (const server of [playground, site]) server.stop();
});

test("the lessons lead on from the playground, and each embed in them works", async ({
  app,
  page,
}) => {
  const count = readdirSync(join(import.meta.dirname, "../lessons")).filter((it) =>
    it.endsWith(".md"),
  ).length;
  await page.getByRole("link", { name: "Lessons" }).click();
  await expect(page.getByRole("listitem")).toHaveCount(count);
  await page.getByRole("listitem").getByRole("link").first().click();
  for (let lesson = 1; lesson <= count; lesson++) {
    await expect(page.locator("h1 + p")).toContainText("?");
    const embeds = await page.locator("loop-scope").count();
    expect(embeds).toBeGreaterThan(1);
    for (let index = 0; index < embeds; index++)
      await expect((await new Embed(page, index).show()).alert).toHaveCount(0);
    if (lesson < count)
      await Promise.all([page.waitForEvent("load"), page.locator("[rel=next]").click()]);
  }
  await page.getByRole("link", { name: "Playground", exact: true }).click();
  await expect(app.heading).toBeVisible();
});
