import { execFileSync } from "node:child_process";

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
  ],
};
