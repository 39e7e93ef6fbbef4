// A smoke test of the built page in Firefox or WebKit, of which Playwright drives only its own builds.

import assert from "node:assert/strict";
import { Builder, By, until } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { preview } from "vite";

const [name, driverPath] = process.argv.slice(2);

const BROWSERS = {
  firefox: (builder) =>
    builder
      .forBrowser("firefox")
      .setFirefoxOptions(new firefox.Options().addArguments("--headless")),
  webkit: (builder) => builder.withCapabilities({ browserName: "MiniBrowser" }),
};

async function check(browser, url) {
  const find = (locator) => browser.wait(until.elementLocated(locator), 60_000);
  const button = (words) => find(By.xpath(`//button[normalize-space()="${words}"]`));
  const shows = (where, words) =>
    find(By.xpath(`//*[contains(@class, "${where}")][contains(., "${words}")]`));

  await browser.get(url);
  await browser.executeScript(() => {
    window.errors = [];
    addEventListener("error", ({ message }) => window.errors.push(message));
    addEventListener("unhandledrejection", ({ reason }) => window.errors.push(String(reason)));
  });
  await shows("story", "3 passes");
  for (const words of ["Step through from the start", "Next pass", "Step"])
    await (await button(words)).click();
  await shows("story", "Pass 1, block B5");
  await (await find(By.css(".cm-line"))).click();
  await browser.actions().sendKeys("\uE010\uE007one:\uE007two:").perform();
  await shows("source-footer", "8 blocks");
  for (const [topic, where, words] of [
    ["dominators", "figure", "B5"],
    ["deadStores", "story", "dead store"],
  ]) {
    await browser.executeScript((hash) => location.assign(hash), `#topic=${topic}`);
    await shows(where, words);
  }
  await (await button("Share")).click();
  await find(By.css("input[aria-label='Share link']"));
  assert.deepEqual(await browser.executeScript(() => window.errors), []);
  console.log(`${name}: ${url} works`);
}

const server = await preview({ preview: { host: "127.0.0.1" } });
const port = await findFreePort();
const driver = new DriverService(driverPath, { loopback: true, port, args: [`--port=${port}`] });
try {
  const browser = await BROWSERS[name](new Builder().usingServer(await driver.start())).build();
  try {
    await browser.manage().window().setRect({ width: 1440, height: 1000 });
    await check(browser, server.resolvedUrls.local[0]);
    await check(browser, new URL("../../dist/tacflow.html", import.meta.url).href);
  } finally {
    await browser.quit();
  }
} finally {
  await Promise.all([driver.kill(), server.close()]);
}
