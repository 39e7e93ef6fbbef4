import { expect, TOPICS, test } from "./app.js";

test("dominators are solved in passes, and then hang in a tree", async ({ app, page }) => {
  await app.topic("Dominators");
  await expect(app.title).toHaveText("2 passes: 1 changed, 1 confirmed");
  await expect(page.getByRole("region", { name: "Dominator tree" }).getByRole("button")).toHaveText(
    ["B0", "B1", "B2", "B3", "B4", "B5"],
  );
  await app.click("Flow graph", "Block B2");
  await expect(page.locator(".block.shaded .name")).toHaveText(["B2", "B3", "B4"]);
  await expect(app.block("B1")).toContainText("frontier");
  await app.card
    .locator("dl > div", { hasText: "does not dominate" })
    .getByRole("button", { name: "B5" })
    .click();
  await expect(app.card).toContainText("B0 → B1 → B5 is a path from the entry that avoids B2.");
  await app.expectAccessible();
});

test("loops are nested regions, and an irreducible cycle is named as such", async ({
  app,
  page,
}) => {
  await app.example("Nested loops");
  await app.topic("Natural loops");
  await expect(page.locator(".region")).toHaveCount(2);
  await expect(app.row("B3")).toHaveText(["B3 B4", "2", "B3 → B5"]);
  await app.example("A cycle with two ways in");
  await expect(app.title).toHaveText("0 natural loops, 1 irreducible cycle");
  await expect(page.locator(".tag")).toHaveText(["entry", "entry"]);
});

test("a path lights up with its conditions, and very many are truncated", async ({ app, page }) => {
  await app.topic("Paths");
  await expect(app.title).toHaveText("3 paths: 1 exit, 2 loop");
  await app.click("Path 3");
  await expect(app.story).toContainText("k < len, then v > best");
  await expect(page.locator(".arrows [data-tone=evidence]")).toHaveCount(4);
  await app.paste(
    Array.from({ length: 60 }, (_, n) => `if c goto L${n}\nx = 1\nL${n}:\n`).join(""),
  );
  await expect(app.title).toContainText("Paths 1–1000, truncated");
  await app.click("The next paths");
  await expect(app.title).toContainText("Paths 1001–2000, truncated");
});

test("Graphviz is fetched on first use, and every lesson works side by side", async ({
  app,
  page,
}) => {
  const fetched = () =>
    page.evaluate(() =>
      performance.getEntriesByType("resource").some(({ name }) => name.includes("viz-global")),
    );
  await app.example("A branch");
  expect(await fetched()).toBe(false);
  await app.set("View", "Graph", "Branches side by side");
  const top = async (name) => (await app.block(name).boundingBox()).y;
  await expect.poll(async () => Math.abs((await top("B1")) - (await top("B2")))).toBeLessThan(20);
  expect(await fetched()).toBe(true);

  await page.setViewportSize({ width: 2560, height: 1300 });
  for (const { title } of TOPICS.filter(
    ({ name }) => !["colouring", "operations"].includes(name),
  )) {
    await app.topic(title);
    await expect(app.button("Step through from the start")).toBeVisible();
    await app.press("Home");
    await app.press("ArrowRight");
    await expect(page.getByRole("slider")).toHaveAttribute("aria-valuenow", "1");
    await app.press("End");
    await expect(page.locator(".drawing .wire").first()).toHaveAttribute("d", /C/);
  }
});
