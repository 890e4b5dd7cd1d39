// The fixture that every spec uses: the real page, and the things that a user does to it.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { test as base, expect } from "@playwright/test";
import { startServer } from "./server.mjs";

export { expect };

const read = (path) => readFileSync(join(import.meta.dirname, path), "utf8");

export const gallerySource = (file) => read(`../src/examples/${file}`);

/** Small functions in LLVM IR, which the Rust tests use too. */
export const exampleSource = (name) => read(`../../tests/examples/${name}.ll`);

export function linkTo(source, fields) {
  const packed = deflateRawSync(source).toString("base64url");
  return `#${new URLSearchParams({ v: 1, ...fields, source: packed })}`;
}

export const SUM_LINK = linkTo(exampleSource("sum"), { pipeline: "peel<count=1;loop=loop>" });

export const LOOPSCOPE = join(import.meta.dirname, "../../target/debug/loopscope");

/** Runs the native command line, and returns what it prints. */
export const native = (args, input) =>
  execFileSync(LOOPSCOPE, args, {
    input,
    encoding: "utf8",
  });

export class Playground {
  constructor(page, url) {
    this.page = page;
    this.url = url;
    this.before = page.locator(".before svg");
    this.after = page.locator(".after svg");
    this.explanation = page.locator(".explanation");
    this.heading = this.explanation.getByRole("heading");
    this.editor = page.getByRole("textbox", { name: /^(IR|C) source$/ });
    this.panel = page.getByRole("tabpanel");
    this.dialog = page.getByRole("dialog");
    this.alert = page.getByRole("alert");
  }

  button = (name) => this.page.getByRole("button", { name, exact: true });
  select = (name) => this.page.getByRole("combobox", { name, exact: true });
  block = (name, side = this.after) => side.locator(`[data-block="${name}"]`);
  edge = (from, to) => this.after.locator(`.edge[data-from="${from}"][data-to="${to}"]`);
  expectStep = (number) => expect(this.heading).toContainText(`Step ${number} of`);

  async visit(hash = SUM_LINK) {
    await this.page.goto(this.url + hash);
    await expect(this.heading).toBeVisible();
    await this.settled();
  }

  /** Waits until what is on show is of the last thing that was done. Read nothing once without it. */
  settled = () => expect(this.page.getByRole("main")).toHaveAttribute("aria-busy", "false");

  async reload() {
    await this.page.reload();
    await this.settled();
  }

  /** The editor's whole text, which must be short enough to be drawn. */
  async source() {
    return (await this.page.locator("[aria-label=Source] .cm-line").allTextContents()).join("\n");
  }

  /** Types at the end of the line that holds `text`. */
  async typeAfter(text, typed) {
    await this.editor.locator(".cm-line", { hasText: text }).first().click();
    await this.page.keyboard.press("End");
    await this.page.keyboard.type(typed);
    await this.settled();
  }

  async rewrite(source) {
    await this.editor.press("ControlOrMeta+A");
    await this.page.keyboard.insertText(source);
    await this.settled();
  }

  /** Pastes outside the editor, and waits for the program to open. */
  async pasteProgram(source) {
    await this.page.getByRole("heading", { name: "Before" }).click();
    await this.paste(source);
    await expect.poll(() => this.source()).toBe(source);
    await this.settled();
  }

  async addPass(name) {
    await this.button("Add a pass").click();
    await this.button(name).click();
    await this.settled();
  }

  async copied(what) {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.button("Share").click();
    await this.dialog.getByRole("button", { name: `Copy ${what}` }).click();
    await expect(this.dialog.getByRole("status")).toContainText("copied");
    await this.button("Close").click();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Opens one of the Rust tests' functions, in the page that is already there. */
  async visitExample(name, pipeline) {
    await this.visit(linkTo(exampleSource(name), { pipeline }));
  }

  async openExample(title, language) {
    await this.button("Examples").click();
    if (language) await this.button(language).click();
    await this.dialog.getByRole("button", { name: title }).click();
    await this.settled();
  }

  /** A row of a loop's dialog. */
  offer = (name) => this.dialog.getByRole("listitem").filter({ has: this.button(name) });

  pickFile(source, name = "input.ll") {
    const file = { name, mimeType: "text/plain", buffer: Buffer.from(source) };
    return this.page.locator("input[type=file]").setInputFiles(file);
  }

  async drop(source, name) {
    const dataTransfer = await this.page.evaluateHandle(
      ([bytes, name]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(bytes)], name));
        return transfer;
      },
      [[...Buffer.from(source)], name],
    );
    await this.after.dispatchEvent("drop", { dataTransfer });
  }

  async openSource(source, firstFunction) {
    await this.pickFile(source);
    await expect(this.select("Function")).toHaveValue(firstFunction);
    await this.settled();
  }

  /** Pastes, through the real clipboard, into whatever has the focus. */
  async paste(text) {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.page.evaluate((it) => navigator.clipboard.writeText(it), text);
    await this.page.keyboard.press("ControlOrMeta+V");
  }

  async goToPhase(name) {
    const phase = this.page
      .getByRole("navigation", { name: "Timeline" })
      .getByRole("button", { name, exact: true });
    await this.settled();
    await phase.click();
    await expect(phase).toHaveAttribute("aria-current", "step");
  }

  async goToEnd() {
    await this.settled();
    await this.page.getByRole("slider", { name: "Scrub through the steps" }).press("End");
    await expect(this.heading).toHaveText(/^Step (\d+) of \1\b/);
  }

  async openPanel(name) {
    await this.settled();
    if (!(await this.panel.isVisible())) await this.button("Details").click();
    await this.page.getByRole("tab", { name }).click();
    await expect(this.panel).toHaveAccessibleName(name);
    await this.settled();
  }

  async exported(kind) {
    await this.button("Share").click();
    const download = this.page.waitForEvent("download");
    await this.dialog.getByRole("button", { name: new RegExp(`^${kind}`) }).click();
    const bytes = readFileSync(await (await download).path());
    await this.button("Close").click();
    return bytes;
  }
}

export const test = base.extend({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const server = await startServer();
      await use(server);
      server.stop();
    },
    { scope: "worker" },
  ],

  /** The page, not yet visited. Any test fails that makes it throw, or ask another origin for anything. */
  unopened: async ({ page, context, server }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== new URL(server.url).origin)
        faults.push(`a request for ${request.url()}`);
    });
    await use(new Playground(page, server.url));
    expect(faults).toEqual([]);
  },

  /** The page, on a loop of one block in LLVM IR. */
  app: async ({ unopened }, use) => {
    await unopened.visit();
    await use(unopened);
  },
});
