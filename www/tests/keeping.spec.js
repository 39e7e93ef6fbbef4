import { gzipSync } from "node:zlib";
import { App, expect, SUM_LOOP, test } from "./app.js";

const fragment = (content) => `#v1.${gzipSync(content).toString("base64url")}`;

test("the draft and its step survive a reload", async ({ app, page }) => {
  await app.paste(SUM_LOOP);
  await app.press("Home");
  await app.press("ArrowRight", 8);
  await expect(app.title).toHaveText("Pass 1, block B4");
  await page.reload();
  await expect(app.title).toHaveText("Pass 1, block B4");
  await expect(app.editor).toContainText("return sum");
});

test("a link opens the same step, and never touches the draft", async ({ app, page, context }) => {
  await app.paste(SUM_LOOP);
  await page.getByLabel("Number from B1").check();
  await app.click("Blocks", "To the start", "Step", "Step");
  await expect(app.title).toHaveText("Leader of B2: jump target");
  const link = await app.shareLink();
  await app.paste("mine = 1");
  await page.reload();

  const guest = await new App(await context.newPage()).open(link);
  await expect(guest.title).toHaveText("Leader of B2: jump target");
  await guest.paste("theirs = 2");
  await guest.page.reload();
  await expect(guest.editor).toHaveText("theirs = 2");
  await guest.click("Back to my draft");
  await expect(guest.editor).toHaveText("mine = 1");
  await guest.page.goBack();
  await guest.click("Make this my draft");
  await guest.page.reload();
  await expect(guest.editor).toHaveText("theirs = 2");
});

test("a link that cannot be opened says why", async ({ app, page }) => {
  await app.paste("mine = 1");
  const whole = fragment(JSON.stringify({ text: SUM_LOOP, settings: {} }));
  for (const [link, cause] of [
    [whole.slice(0, -3), "damaged"],
    ["#v99.abc", "newer tacflow"],
    [fragment('{"text":"x = 1","settings":{"grain":"atom"}}'), "damaged"],
    [fragment(JSON.stringify({ text: "x".repeat(9 << 20), settings: {} })), "limit of 8 MB"],
    ["#nonsense", "damaged"],
  ]) {
    await page.goto(link);
    await expect(page.getByRole("alert")).toContainText(cause);
    await expect(app.editor).toHaveText("mine = 1");
  }
});

test("a link that inflates to a gigabyte is refused", async ({ app, page }) => {
  await page.goto(fragment(Buffer.alloc(1 << 30)));
  await expect(page.getByRole("alert")).toContainText("limit of 8 MB");
  await expect(app.blocks).toHaveCount(6);
});

test("an edit that is not yet saved survives a change of address", async ({ app, page }) => {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await app.paste("mine = 1");
  await page.goto("#nonsense");
  await page.clock.resume();
  await expect(page.getByRole("alert")).toContainText("damaged");
  await expect(app.editor).toHaveText("mine = 1");
});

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
