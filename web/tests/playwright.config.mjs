import { defineConfig } from "@playwright/test";
import { launchOptions } from "./chromium.mjs";

export default defineConfig({
  outputDir: "../../target/playwright",
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  // Generous, so that a busy machine fails nothing.
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { launchOptions, viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" },
});
