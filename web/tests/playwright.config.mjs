import { defineConfig } from "@playwright/test";
import { launchOptions } from "./chromium.mjs";

// Most pages live for a second, so optimizing their wasm early would cost more than it saves.
const args = [...launchOptions.args, "--js-flags=--wasm-tiering-budget=300000000"];

export default defineConfig({
  outputDir: "../../target/playwright",
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  // Generous, so that a busy machine fails nothing.
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    launchOptions: { ...launchOptions, args },
    viewport: { width: 1280, height: 800 },
    reducedMotion: "reduce",
  },
});
