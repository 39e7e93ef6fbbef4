import { expect, file, test } from "./app.js";

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

test("the result of a rewrite goes into the editor, and can be undone", async ({ app }) => {
  await app.topic("Critical edges");
  await expect(app.title).toHaveText("1 critical edge");
  await app.click("Use the result");
  await expect(app.title).toHaveText("0 critical edges");
  await expect(app.editor).toContainText("goto skip");
  await app.click("Undo");
  await expect(app.title).toHaveText("1 critical edge");
  await app.click("Use the result");
  await expect(app.title).toHaveText("0 critical edges");
  await app.editor.click();
  await app.press("ControlOrMeta+z");
  await expect(app.title).toHaveText("1 critical edge");
});

test("dead stores are removed from what is copied", async ({ app, page }) => {
  await app.paste("x = 1\ny = x\nprint 7");
  await app.topic("Dead stores");
  await expect(app.title).toHaveText("2 dead stores, in 2 rounds");
  await app.click("Copy");
  await expect.poll(() => clipboard(page)).toBe("    print(7)\n");
});

test("a block that a step adds appears, and nothing else moves", async ({ app }) => {
  await app.topic("Out of SSA");
  await app.click("Step through from the start");
  await expect(app.blocks).toHaveCount(3);
  const before = await app.block("B1").boundingBox();
  await app.press("ArrowRight");
  await expect(app.story).toContainText("the lost-copy problem");
  await expect(app.blocks).toHaveCount(4);
  await app.press("ArrowRight", 2);
  await expect(app.block("B3")).toContainText("x1 = x2");
  const { width, height } = await app.block("B1").boundingBox();
  expect([width, height]).toEqual([before.width, before.height]);
  await app.expectAccessible();
});

test("a program goes into SSA form and out again, and still runs", async ({ app }) => {
  await app.topic("Out of SSA");
  await app.example("The swap");
  await app.click("Use the result");
  await expect(app.editor).not.toContainText("phi");
  await app.click("Run");
  await expect(app.page.getByRole("region", { name: "Run" }).locator("pre")).toHaveText("2\n1");
});

test("a result is read as three-address code, whatever the original was", async ({ app, page }) => {
  await app.paste(file("www/examples/triangle.bril"));
  await app.click("Read as Bril");
  await page.getByLabel("Language").selectOption("Bril");
  await app.press("Escape");
  await app.topic("Minimal SSA");
  await app.click("Use the result");
  await expect(app.button("Read as TAC")).toBeVisible();
  await app.click("Undo");
  await expect(app.button("Read as Bril")).toBeVisible();
});
