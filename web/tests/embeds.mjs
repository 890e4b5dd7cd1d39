// The fixture of the specs on <loop-scope>: pages that hold it, and the things that a reader does.
import { test as base, expect } from "@playwright/test";
import { gallerySource } from "./playground.mjs";
import { startServer } from "./server.mjs";

export { expect };

export const SCRIPT = '<script type="module" src="pkg/loop-scope.js"></script>';

export const escaped = (text) => text.replace(/[&<"]/g, (it) => `&#${it.charCodeAt(0)};`);

export const element = (attributes = 'pipeline="peel<count=1>"', source = gallerySource("sum.c")) =>
  `<loop-scope ${attributes}><pre>${escaped(source)}</pre></loop-scope>`;

export class Embed {
  constructor(within, index = 0) {
    this.element = within.locator("loop-scope").nth(index);
    this.body = this.element.locator(".embed");
    this.heading = this.element.locator(".explanation").getByRole("heading");
    this.after = this.element.locator(".after svg");
    this.alert = this.element.getByRole("alert");
  }

  button = (name) => this.element.getByRole("button", { name, exact: true });
  block = (name) => this.after.locator(`[data-block="${name}"]`);
  expectTheme = (theme) => expect(this.body).toHaveAttribute("data-theme", theme);
  step = () => this.element.evaluate((it) => it.step);

  async show() {
    await this.element.scrollIntoViewIfNeeded();
    await expect(this.after.locator("[data-block]").first()).toBeAttached();
    await expect(this.body).toHaveAttribute("aria-busy", "false");
    return this;
  }

  /** Steps by a button and by a key, and on to the end, where the loop of `sum.c` is peeled. */
  async expectToPeel() {
    await this.show();
    const first = await this.step();
    await expect(this.block("for.body.peel1")).toHaveCount(0);
    await this.button("Next step").click();
    await expect(this.heading).toContainText(`Step ${first + 1} of`);
    await this.element.page().keyboard.press("ArrowRight");
    await expect(this.heading).toContainText(`Step ${first + 2} of`);
    await this.element.page().keyboard.press("End");
    await expect(this.block("for.body.peel1")).toHaveCount(1);
    // It shows that the styles arrived: without them, a block is black.
    await expect(this.block("for.body").locator("rect").first()).not.toHaveCSS(
      "fill",
      "rgb(0, 0, 0)",
    );
  }
}

export const test = base.extend({
  /** Starts servers that last as long as the test. Any error in the page fails it. */
  serve: async ({ page }, use) => {
    const [servers, faults] = [[], []];
    page.on("pageerror", (error) => faults.push(error.stack));
    await use(async (options) => {
      servers.push(await startServer(options));
      return servers.at(-1).url;
    });
    for (const server of servers) server.stop();
    expect(faults).toEqual([]);
  },

  /** Opens a page with this body beside the fresh build, and gives its first embed. */
  host: async ({ page, serve }, use) => {
    await use(async (body, options = {}) => {
      const html = `<!doctype html><html lang="en"><title>Host</title><link rel="icon" href="page.html">${body}`;
      const url = await serve({ ...options, pages: { ...options.pages, "page.html": html } });
      await page.goto(`${url}page.html`);
      return new Embed(page);
    });
  },
});
