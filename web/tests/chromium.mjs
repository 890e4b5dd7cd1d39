import { execFileSync } from "node:child_process";

const DISABLED_FEATURES = [
  // Even headless, each window would load its address bar's pop-ups as two more web pages.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  // This list replaces Playwright's own, of which these keep the browser quiet and predictable.
  "AimEnabled",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
];

/** How to launch the machine's own Chromium, or the browser that $CHROMIUM names. */
export const launchOptions = {
  executablePath:
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    `--disable-features=${DISABLED_FEATURES.join()}`,
  ],
};
