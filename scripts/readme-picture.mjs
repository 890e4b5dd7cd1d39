#!/usr/bin/env node
// Takes the README's picture from the committed pkg/: a sum that is unrolled by 4, at its last step.
import { join } from "node:path";
import { chromium, expect } from "@playwright/test";
import { launchOptions } from "../web/tests/chromium.mjs";
import { linkTo } from "../web/tests/playground.mjs";
import { startServer } from "../web/tests/server.mjs";

const SOURCE = `int sum(int *a, int n) {
  int s = 0;
  for (int i = 0; i < n; i++)
    s += a[i];
  return s;
}`;

const root = join(import.meta.dirname, "..");
const server = await startServer({ folder: root });
const browser = await chromium.launch(launchOptions);
try {
  const page = await browser.newPage({
    viewport: { width: 1366, height: 768 },
    reducedMotion: "reduce",
  });
  await page.goto(server.url + linkTo(SOURCE, { pipeline: "unroll<count=4;runtime;loop=for.cond>" }));
  await page.getByRole("button", { name: "verify" }).click();
  await expect(page.locator(".check")).toContainText("no difference");
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(root, "docs/step.png") });
} finally {
  await browser.close();
  server.stop();
}
