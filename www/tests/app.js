import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";

import * as tacflow from "../../dist/pkg/tacflow.js";

export { expect };

export const file = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
tacflow.initSync({
  module: readFileSync(new URL("../../dist/pkg/tacflow_bg.wasm", import.meta.url)),
});
export const TOPICS = tacflow.topics();
export const SUM_LOOP = file("tests/programs/core/sum-loop.tac");

/** The page, as a user sees it. */
export class App {
  constructor(page) {
    this.page = page;
    this.editor = page.getByRole("textbox", { name: "Program" });
    this.title = page.locator(".story h3");
    this.story = page.locator(".story");
    this.card = page.locator(".card");
    this.blocks = page.locator(".block");
    this.problems = page.getByRole("list", { name: "Errors and notes" });
  }

  async open(path = "") {
    await this.page.goto(path);
    await expect(this.title).toBeAttached();
    return this;
  }

  /** Waits until the page has nothing more to ask of the wasm. */
  async settle() {
    await this.page.waitForFunction(
      () => window.busyWorkers.size === 0 && !document.querySelector("[aria-busy=true]"),
    );
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async click(...names) {
    for (const name of names) await this.button(name).first().click();
  }

  async press(key, times = 1) {
    for (let done = 0; done < times; done++) await this.page.keyboard.press(key);
  }

  async paste(text) {
    await this.editor.click();
    await this.press("ControlOrMeta+a");
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.press("ControlOrMeta+v");
    await this.press("Escape");
  }

  async example(name) {
    await this.click("Programs");
    await this.page.getByText("More examples").click();
    await this.click(new RegExp(`^${name}`));
  }

  async topic(title) {
    await this.click(/^Topic: /);
    await this.page.getByRole("link", { name: title, exact: true }).click();
  }

  /** Sets one field of a menu: a switch to true or false, or a list to one of its labels. */
  async set(menu, name, value) {
    await this.click(menu);
    const field = this.page.locator(":popover-open").getByLabel(name, { exact: true });
    await (typeof value === "boolean" ? field.setChecked(value) : field.selectOption(value));
    await this.press("Escape");
  }

  async practise(title) {
    await this.topic(title);
    await this.click("Practise");
  }

  /** Types at the end of the text. */
  async append(text) {
    await this.editor.click();
    await this.press("ControlOrMeta+End");
    await this.page.keyboard.type(text);
    await this.press("Escape");
  }

  /** The same site in another tab of this browser. */
  async otherTab(path) {
    return new App(await this.page.context().newPage()).open(path);
  }

  /** The same site in a browser that has never been there. */
  async otherBrowser(url) {
    const page = await this.page.context().browser().newPage();
    await page.addInitScript(watchWorkers);
    await page.goto(url);
    return new App(page);
  }

  /** Waits until `text` is in local storage. */
  async expectStored(text) {
    await expect
      .poll(() => this.page.evaluate(() => Object.values(localStorage).join()))
      .toContain(text);
  }

  box(name) {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  /** One row of the table, as a list of cells. */
  row(name) {
    return this.page
      .locator("tbody tr", { has: this.page.locator(`th >> text="${name}"`) })
      .locator("td");
  }

  block(name) {
    return this.blocks.filter({ has: this.button(`Block ${name}`) });
  }

  async shareLink() {
    await this.click("Share");
    const link = await this.page.getByRole("textbox", { name: "Share link" }).inputValue();
    await this.press("Escape");
    return link;
  }

  /** The text of what a menu item downloads. */
  async download(...names) {
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.click(...names),
    ]);
    return readFileSync(await download.path());
  }

  /** Drops files, given as names and their texts, on the editor. */
  async drop(files) {
    const dataTransfer = await this.page.evaluateHandle((dropped) => {
      const transfer = new DataTransfer();
      for (const [name, text] of Object.entries(dropped))
        transfer.items.add(new File([text], name));
      return transfer;
    }, files);
    await this.editor.dispatchEvent("drop", { dataTransfer });
  }

  /** Checks the page against WCAG 2.2 AA. */
  async expectAccessible() {
    await this.settle();
    await this.page.evaluate(file("www/node_modules/axe-core/axe.min.js"));
    const tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
    const { violations } = await this.page.evaluate((runOnly) => window.axe.run({ runOnly }), tags);
    expect(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    ).toEqual([]);
  }
}

/** In the page: keeps the set of workers that owe an answer. */
function watchWorkers() {
  const busy = new Set();
  window.busyWorkers = busy;
  window.Worker = class extends Worker {
    constructor(...given) {
      super(...given);
      this.addEventListener("message", () => busy.delete(this));
    }
    postMessage(question) {
      busy.add(this);
      super.postMessage(question);
    }
    terminate() {
      busy.delete(this);
      super.terminate();
    }
  };
}

/** Every test also checks that nothing throws, and that nothing is asked of another origin. */
export const test = base.extend({
  app: async ({ page, baseURL }, use) => {
    const trouble = [];
    page.on("pageerror", (error) => trouble.push(error.stack));
    page.on(
      "console",
      (message) =>
        message.text().includes("Content Security Policy") && trouble.push(message.text()),
    );
    page.on(
      "request",
      (request) =>
        /^http/.test(request.url()) &&
        !request.url().startsWith(baseURL) &&
        trouble.push(request.url()),
    );
    await page.addInitScript(watchWorkers);
    await use(await new App(page).open());
    expect(trouble).toEqual([]);
  },
});
