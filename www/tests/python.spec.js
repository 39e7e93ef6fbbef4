import { expect, file, test } from "./app.js";

test("Python is recognised, fetches its own wasm, and has a graph for each function", async ({
  app,
  page,
}) => {
  const fetched = () =>
    page.evaluate(
      () =>
        performance.getEntriesByType("resource").filter(({ name }) => name.endsWith(".wasm"))
          .length,
    );
  expect(await fetched()).toBe(1);
  await app.paste(file("www/examples/average.py"));
  await expect(app.button("Read as Python")).toBeVisible();
  expect(await fetched()).toBe(2);
  await app.click("Fit");
  await expect(page.locator(".terminal")).toHaveText(["average(lines)", ""]);
  await expect(page.locator(".arrow-label")).toContainText(["False", "True", "raises"]);
  await expect(app.row("B3").nth(2)).toHaveText("total count line value");

  await app.topic("Run");
  await expect(page.getByText("Running is for three-address code, structured")).toBeVisible();
  await app.topic("Basic blocks");
  await app.click("average", "<module>");
  await expect(app.blocks).toHaveText([/def average\(lines\)/]);
});

test("a .py file is Python even if it does not look it", async ({ app }) => {
  await app.drop({ "tiny.py": "x, y = y, x" });
  await expect(app.row("B0")).toHaveText(["x y", "x y", "x y", "∅"]);
});
