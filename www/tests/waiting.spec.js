// What is on screen while the wasm is slow, broken or still to come.

import { expect, test } from "./app.js";

test("a long program fetches the fast build, and goes on working", async ({ app, page }) => {
  const replacement = page.workers()[0].waitForEvent("close");
  await app.paste(`${"x = x + 1\n".repeat(2000)}return y`);
  await replacement;
  await app.paste("return z");
  await expect(app.row("B0")).toHaveText(["z", "∅", "z", "∅"]);
});

test("after a trap the page keeps the text, and recovers on the next edit", async ({
  app,
  page,
}) => {
  await page.workers()[0].evaluate(() => {
    TextDecoder.prototype.decode = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await app.paste("x = y");
  await expect(page.getByRole("alert")).toContainText("stopped unexpectedly");
  await expect(app.editor).toHaveText("x = y");
  await app.paste("x = z");
  await expect(app.row("B0").first()).toHaveText("z");
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a stuck worker is replaced", async ({ app, page }) => {
  await page.workers()[0].evaluate(() => {
    self.onmessage = () => {};
  });
  await app.paste("x = y");
  await app.paste("x = z");
  await expect(app.row("B0").first()).toHaveText("z");
});

test("if the wasm cannot load, the page says why", async ({ app, page }) => {
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText(
    "could not be loaded: the server answered 404",
  );
  await expect(app.editor).toContainText("return best");
});

test("an old answer is never shown as current, and another lesson overtakes it", async ({
  app,
  page,
}) => {
  await page.workers()[0].evaluate(() => {
    self.onmessage = () => {};
  });
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await app.paste("x = y");
  await page.clock.runFor(200);
  await expect(page.getByText("Working…")).toBeVisible();
  await expect(page.locator(".pictures")).toHaveCSS("opacity", "0.4");
  await app.topic("Basic blocks");
  await page.clock.runFor(200);
  await expect(app.story).toBeHidden();
  await page.clock.resume();
  await expect(app.title).toHaveText("1 block, 0 edges");
  await expect(page.getByText("Working…")).toBeHidden();
});

test("a download that stalls can be tried again, and what is loaded keeps working", async ({
  app,
  page,
}) => {
  await page.route("**/*.wasm", () => {});
  await page.clock.install();
  await app.topic("Dominators");
  await expect(page.getByText("Loading the analysis…")).toBeVisible();
  await expect(app.story).toBeHidden();
  await app.topic("Live variables");
  await app.paste("x = y");
  await expect(app.row("B0").first()).toHaveText("y");

  await app.topic("Dominators");
  await expect(page.getByText("Loading the analysis…")).toBeVisible();
  await page.clock.fastForward(20_000);
  await expect(page.getByRole("alert")).toContainText("the download has stalled");
  await page.unroute("**/*.wasm");
  await app.click("Try again");
  await expect(app.story).toContainText(/dominat/i);
});
