// A smoke test of the built page in Firefox. Playwright drives only its own build of that browser.

import assert from "node:assert/strict";
import { launch } from "puppeteer-core";
import { preview } from "vite";

const server = await preview({ preview: { host: "127.0.0.1" } });
const browser = await launch({ browser: "firefox", executablePath: process.env.TACFLOW_FIREFOX });
try {
  for (const url of [
    server.resolvedUrls.local[0],
    new URL("../../dist/tacflow.html", import.meta.url).href,
  ]) {
    const page = await browser.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    const click = (name) => page.locator(`::-p-xpath(//button[.="${name}"])`).click();
    const shows = (where, text) => page.waitForSelector(`${where} ::-p-text("${text}")`);

    await page.setViewport({ width: 1440, height: 900 });
    await page.goto(url);
    await shows(".story", "3 passes");
    for (const name of ["Step through from the start", "Next pass", "Step"]) await click(name);
    await shows(".story", "Pass 1, block B5");
    await page.type(".cm-content", "one:\ntwo:");
    await shows(".source-footer", "7 blocks");
    await page.evaluate(() => location.assign("#topic=dominators"));
    await shows(".figure", "B5");
    await click("Share");
    await page.waitForSelector("input[aria-label='Share link']");
    assert.deepEqual(errors, []);
    console.log(`Firefox: ${url} works`);
  }
} finally {
  await browser.close();
  await server.close();
}
