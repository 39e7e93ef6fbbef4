// Every registered topic, on every kind of screen. TACFLOW_SHOTS names a folder to keep pictures in.

import { expect, TOPICS, test } from "./app.js";
import { expectAllInSight, refuseFullScreen } from "./sight.js";

const SCREENS = [
  { width: 1280, height: 720 },
  { width: 1920, height: 1080 },
  { width: 390, height: 844 },
];

for (const viewport of SCREENS) {
  for (const mode of ["Learn", "Present"]) {
    const screen = `${viewport.width}×${viewport.height}`;
    test(`at ${screen}, in ${mode}, all of each topic is in sight`, async ({ app, page }) => {
      test.slow();
      await page.setViewportSize(viewport);
      await refuseFullScreen(page);
      await app.click(mode);
      for (const { name, title } of TOPICS) {
        await app.topic(title);
        await expect(page.locator(".heading h2")).toHaveText(title);
        await app.settle();
        await expect(page.getByText("Open an example"), title).toHaveCount(0);
        const look = async (place) => {
          await app.settle();
          const folder = process.env.TACFLOW_SHOTS;
          if (folder)
            await page.screenshot({ path: `${folder}/${screen}-${mode}-${name}-${place}.png` });
          await expectAllInSight(page, `${title}, at its ${place}`);
        };
        await app.press("End");
        await look("answer");
        await app.press("ArrowLeft", 2);
        await look("step");
        await app.press("Home");
        await look("start");
      }
    });
  }
}

test("axe finds nothing in any topic", async ({ app }) => {
  test.slow();
  for (const { title } of TOPICS) {
    await app.topic(title);
    await app.expectAccessible();
    await app.press("ArrowLeft", 2);
    await app.expectAccessible();
  }
});

test("a topic is found by the words that courses use", async ({ app, page }) => {
  const search = page.getByRole("searchbox", { name: "Find a topic" });
  await app.click(/^Topic: /);
  await expect(page.locator(".finder").getByRole("link")).toHaveCount(TOPICS.length);
  await expect(page.locator(".finder h2")).toHaveCount(7);
  await app.expectAccessible();
  await search.fill("quaternions");
  await expect(page.getByText("No topic has all those words")).toBeVisible();
  await app.press("Escape", 2);
  for (const [words, title] of [
    ["McCabe", "Cyclomatic complexity"],
    ["gen/kill forward", "Reaching definitions"],
    ["PHI", "Minimal SSA"],
    ["graph coloring", "Colouring"],
  ]) {
    await app.click(/^Topic: /);
    await expect(search).toBeFocused();
    await page.keyboard.type(words);
    await app.press("Enter");
    await expect(page.locator(".heading h2")).toHaveText(title);
  }
});

test("a topic has a link, a previous and a next, and each keeps the user's program", async ({
  app,
  page,
}) => {
  await app.paste("mine = 1");
  await app.expectStored("mine = 1");
  const guest = await app.otherTab("#topic=dominators");
  await expect(guest.page.locator(".heading h2")).toHaveText("Dominators");
  await guest.click("Next topic");
  await expect(guest.page.locator(".heading h2")).toHaveText("Dominance frontiers");
  await guest.click("Previous topic");
  await expect(guest.page.locator(".heading h2")).toHaveText("Dominators");
  await expect(guest.editor).toHaveText("mine = 1");
  await page.goto("#topic=alchemy");
  await expect(page.getByRole("alert")).toContainText("a topic that this tacflow does not have");
});

test("a topic with nothing to show says so, and offers its example", async ({ app, page }) => {
  await app.paste("mine = 1\nprint mine");
  await app.topic("Natural loops");
  await app.click("Open an example");
  await expect(page.locator(".region")).toHaveCount(2);
  await app.click("Undo");
  await expect(app.editor).toContainText("mine = 1");
});

test("the switch of modes keeps the topic", async ({ app, page }) => {
  await refuseFullScreen(page);
  await app.topic("Dominators");
  for (const mode of ["Practise", "Present", "Practise", "Learn"]) {
    await app.click(mode);
    await expect(app.button(mode)).toHaveAttribute("aria-pressed", "true");
    await expect(page.locator(".heading h2")).toHaveText("Dominators");
  }
});
