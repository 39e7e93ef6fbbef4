import { expect, test } from "./app.js";

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await app.expectAccessible();
    await app.press("Home");
    await app.press("ArrowRight", 14);
    await app.click("Block B2");
    await expect(app.card).toBeVisible();
    await app.expectAccessible();
    await app.example("An unreachable block");
    await app.topic("Basic blocks");
    await app.set("View", "Graph", "A list, in words");
    await app.click("Textbook");
    await app.expectAccessible();
  });
}

test("the theme follows the system until it is switched", async ({ app, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(23, 27, 35)");
  await app.set("View", "Theme", "Light");
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
});

test("the graph can be read as a list", async ({ app, page }) => {
  await app.set("View", "Graph", "A list, in words");
  const second = page.getByRole("list", { name: "Blocks" }).getByRole("listitem").nth(1);
  await expect(second.locator(".link")).toHaveText([
    "B1 jumps to B5 if k >= len",
    "B1 falls through to B2 if k < len",
  ]);
});

test("a pane can be resized", async ({ app, page }) => {
  const { width } = await app.editor.boundingBox();
  await page.getByRole("separator", { name: "Width of the source" }).hover();
  await page.mouse.down();
  await page.mouse.move(560, 400);
  await page.mouse.up();
  expect((await app.editor.boundingBox()).width).toBeGreaterThan(width + 150);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("the panes are tabs, and the step and the player stay in view", async ({ app, page }) => {
    await app.click("To the start", "Next pass", "Step");
    for (const [tab, pane] of [
      ["Source", ".editor"],
      ["Table", ".table"],
      ["Graph", ".drawing"],
    ]) {
      await app.button(tab).tap();
      for (const part of [pane, ".equation", ".timeline"])
        await expect(page.locator(part)).toBeInViewport();
      await app.expectAccessible();
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await expect(page.locator(".cm-content")).toHaveAttribute("autocapitalize", "off");
  });

  test("practice shows the listing and the question together", async ({ app, page }) => {
    await app.practise("Basic blocks");
    await expect(page.getByRole("textbox", { name: "leaders" })).toBeInViewport();
    await expect(page.locator(".cm-line").nth(5)).toBeInViewport();
    await app.expectAccessible();
  });
});
