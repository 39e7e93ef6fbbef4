// The first five minutes, and what is at hand in every topic.

import { gzipSync } from "node:zlib";
import { App, expect, SUM_LOOP, test } from "./app.js";
import { expectAllInSight } from "./sight.js";

test("a first visit says what this is for and what to do, once", async ({ app, page }) => {
  await expect(page.locator(".heading h2")).toHaveText("Live variables");
  await expect(page.locator(".why")).toContainText("register");
  await expect(page.getByText("New here?")).toBeVisible();
  await app.click("Step through from the start");
  await expect(app.title).toHaveText(/^Where is \w+ live\?$/);
  await expect(page.locator(".equation")).toHaveCount(0);
  await page.reload();
  await expect(app.title).toBeVisible();
  await expect(page.getByText("New here?")).toBeHidden();
});

test("the first load is within 450 kB", async ({ browser, baseURL }) => {
  const page = await browser.newPage({ baseURL });
  const bodies = [];
  page.on(
    "response",
    (response) => response.url().startsWith("http") && bodies.push(response.body()),
  );
  await new App(page).open();
  await page.waitForLoadState("networkidle");
  const sizes = (await Promise.all(bodies)).map((body) => gzipSync(body, { level: 9 }).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(450_000);
});

test("a term explains itself, and the legend explains only the marks in view", async ({
  app,
  page,
}) => {
  await page.getByRole("columnheader", { name: "use" }).getByRole("button").click();
  await expect(page.locator(".meaning")).toContainText("reads");
  await app.press("Escape");
  const entries = page.locator(".legend > :not(.unseen)");
  await expect(entries).toHaveCount(0);
  await app.click("To the start", "Next pass", "Step", "Step", "Step");
  await expect(entries).toHaveText(["this step", "where its facts come from", "new in this step"]);
});

test("the table has its rows and columns in the same order at every step", async ({
  app,
  page,
}) => {
  const headings = page.locator(".table th:not([scope=colgroup])");
  const atTheAnswer = await headings.allTextContents();
  expect(atTheAnswer).toEqual([
    "Block",
    "use",
    "def",
    "in",
    "out",
    "B0",
    "B1",
    "B2",
    "B3",
    "B4",
    "B5",
  ]);
  await app.press("Home");
  for (let step = 0; step < 4; step++) {
    await app.press("ArrowRight", 5);
    await app.settle();
    // A later pass repeats the in and out of an earlier one.
    expect([...new Set(await headings.allTextContents())]).toEqual(atTheAnswer);
  }
});

test("an answer box that has not been touched is not marked as wrong", async ({ app, page }) => {
  await app.click("Practise");
  await app.box("use(B1)").fill("xs");
  await app.click("Check");
  await expect(page.locator("[aria-invalid=true], [data-verdict=wrong] input")).toHaveCount(1);
});

test("help has the manual, and its links stay within it", async ({ app, page }) => {
  await app.click("Help");
  const article = page.getByRole("article");
  await app.expectAccessible();
  await app.click("Practice");
  await article.getByRole("link", { name: "comparing" }).click();
  await expect(article.getByRole("heading", { name: "Comparing two programs" })).toBeInViewport();
  await app.expectAccessible();
  await app.press("Escape");
  await expect(article).toBeHidden();
});

test("the drawer runs the program under any topic, and leaves its step alone", async ({
  app,
  page,
}) => {
  await app.paste(SUM_LOOP);
  await app.click("To the start", "Step", "Run");
  const drawer = page.getByRole("region", { name: "Run" });
  await drawer.getByLabel("n =").fill("2");
  await drawer.getByLabel("a =").fill("[4, 5]");
  await expect(drawer).toContainText("returned = 9");
  await expect(app.title).toHaveText("use and def of B5");
  await expectAllInSight(page);
  await app.expectAccessible();
  await app.click("Step through it");
  await expect(app.story).toContainText("returned = 9");
});

test("any pane folds away, but not the last, and the browser remembers", async ({ app, page }) => {
  await app.click("Hide the source");
  await expect(app.editor).toBeHidden();
  await expect(app.block("B0").locator(".lines > div").first()).toHaveText(/^\s*1 /);
  await app.click("Hide the explanation");
  await expect(app.button("Hide the graph")).toHaveCount(0);
  await page.reload();
  await app.click("Show the explanation", "Hide the graph");
  await expect(app.blocks.first()).toBeHidden();
  await expectAllInSight(page);
  await app.click("Show the source");
  await expect(app.editor).toBeVisible();
});

test("a link holds the view and the card", async ({ app }) => {
  await app.set("View", "Sets", "Bit vectors");
  await app.click("Matrix", "Block B2");
  const guest = await app.otherTab(await app.shareLink());
  await expect(guest.card).toHaveText(await app.card.textContent());
  await expect(guest.button("Matrix")).toHaveAttribute("aria-current", "true");
  await expect(guest.block("B0").locator(".set").first()).toHaveText(/^[01]{5}$/);
});
