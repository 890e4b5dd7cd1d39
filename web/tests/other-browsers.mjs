// Drives the machine's own Firefox and WebKit, which Playwright cannot. Both get the same few verbs.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect } from "@playwright/test";
import puppeteer from "puppeteer-core";

const [WIDTH, HEIGHT] = [1366, 768];

export async function firefox() {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim(),
    defaultViewport: { width: WIDTH, height: HEIGHT },
    extraPrefsFirefox: { "ui.prefersReducedMotion": 1 },
  });
  const page = await browser.newPage();
  return {
    visit: (url) => page.goto(url),
    evaluate: (script, argument) => page.evaluate(script, argument),
    click: (x, y) => page.mouse.click(x, y),
    press: (key) => page.keyboard.press(key),
    screenshot: () => page.screenshot(),
    close: () => browser.close(),
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** WebDriver's codes for the keys that are no letters. */
const KEYS = { End: "\uE010", ArrowRight: "\uE014", Escape: "\uE00C" };

export async function webkit() {
  const port = await freePort();
  // In a group of its own, so that the X server and the browser end with it.
  const driver = spawn(
    "xvfb-run",
    ["-a", "-s", "-screen 0 1600x1000x24", "WebKitWebDriver", `--port=${port}`],
    {
      detached: true,
      stdio: "ignore",
    },
  );
  const call = async (path, body, method = body ? "POST" : "GET") => {
    const options = { method, body: body && JSON.stringify(body) };
    const { value } = await (await fetch(`http://127.0.0.1:${port}${path}`, options)).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  await expect(() => call("/status")).toPass({ timeout: 30_000 });
  const session = `/session/${(await call("/session", { capabilities: {} })).sessionId}`;
  const evaluate = (script, argument = null) =>
    call(`${session}/execute/sync`, {
      script: `return (${script})(arguments[0])`,
      args: [argument],
    });
  const act = (type, actions) =>
    call(`${session}/actions`, { actions: [{ type, id: type, actions }] });
  const frame = await evaluate(() => outerHeight - innerHeight);
  await call(`${session}/window/rect`, { width: WIDTH, height: HEIGHT + frame });
  return {
    visit: (url) => call(`${session}/url`, { url }),
    evaluate,
    click: (x, y) =>
      act("pointer", [
        { type: "pointerMove", x, y },
        { type: "pointerDown", button: 0 },
        { type: "pointerUp", button: 0 },
      ]),
    press: (key) =>
      act(
        "key",
        ["keyDown", "keyUp"].map((type) => ({ type, value: KEYS[key] ?? key })),
      ),
    screenshot: async () => Buffer.from(await call(`${session}/screenshot`), "base64"),
    close: () => call(session, undefined, "DELETE").finally(() => process.kill(-driver.pid)),
  };
}
