// Real programs on a projector, and a phone on its side.

import { expect, file, test } from "./app.js";
import { expectAllInSight, refuseFullScreen } from "./sight.js";

const INVOICE = file("www/examples/invoice.tac");
/** The same program with names of three characters at most. */
const names = [...new Set(INVOICE.match(/\b[a-z_]{4,}\b(?<!goto|print|return)(?!:)/g))];
const labels = INVOICE.match(/\w+(?=:)/g);
const TERSE = INVOICE.replace(/\w+/g, (word) =>
  names.includes(word) && !labels.includes(word) ? `v${names.indexOf(word)}` : word,
);

test.describe("on a projector", () => {
  test.use({ viewport: { width: 1280, height: 720 } });

  for (const [kind, program, notation] of [
    ["long", INVOICE, "Whatever fits"],
    ["long", INVOICE, "Bit vectors"],
    ["short", TERSE, "Whatever fits"],
  ]) {
    test(`30 statements with ${kind} names, as “${notation}”, need no scrolling`, async ({
      app,
      page,
    }) => {
      await refuseFullScreen(page);
      await app.paste(program);
      await expect(page.locator(".totals")).toContainText("6 blocks");
      await app.topic("Reaching definitions");
      await app.click("Present");
      await app.set("View", "Sets", notation);
      await page.getByLabel("Ask, then reveal").check();
      const forward = page.locator(".moves .forward");
      await app.settle();
      let questions = 0;
      while ((await forward.getAttribute("aria-disabled")) !== "true") {
        await app.press("PageDown");
        await app.settle();
        const title = await app.title.textContent();
        await expectAllInSight(page, title);
        const size = await app.story.evaluate((story) =>
          Number.parseFloat(getComputedStyle(story).fontSize),
        );
        expect(size, title).toBeGreaterThanOrEqual(16);
        if (title.startsWith("Pass") && (await forward.textContent()) === "Reveal") {
          questions++;
          await expect(page.locator(".equation")).toContainText(/gen.*kill/s);
        }
      }
      expect(questions).toBeGreaterThanOrEqual(12);
    });
  }

  test("sets can be numbers or bits, or follow one variable", async ({ app, page }) => {
    await app.paste("k = 1\nx = 2\nif c goto L\nk = 3\nL: print k");
    await app.topic("Reaching definitions");
    const reaching = app.row("B2").nth(2);
    await expect(reaching).toHaveText("k@1 x@2 k@4");
    await app.set("View", "Sets", "Numbers, as d1 d2");
    await expect(reaching).toHaveText("d1 d2 d3");
    await expect(app.block("B1")).toContainText(/d3: k = 3/);
    await app.set("View", "Sets", "Bit vectors");
    await expect(app.row("B1")).toHaveText(["001", "100", "110", "011"]);
    await app.set("View", "Sets", "Names");
    await app.set("View", "Follow one", "k");
    await expect(reaching).toHaveText("k@1 k@4");
    await app.click(/^Following k/, "Matrix");
    await expect(page.locator(".table tbody tr")).toHaveCount(3);
  });

  test("a minimap shows the blocks that are out of view, and leads to them", async ({
    app,
    page,
  }) => {
    await app.paste(INVOICE);
    await expect(page.locator(".minimap div")).toHaveText(["B0", "B1", "B2", "B3", "B4", "B5"]);
    await page.locator(".minimap").getByText("B5").click();
    await expect(app.button("Block B5")).toBeInViewport();
  });
});

test("the graph is dragged with one pointer and zoomed with two", async ({ app, page }) => {
  await app.click("Zoom in", "Zoom in", "Zoom in");
  const before = await app.block("B2").boundingBox();
  await page.mouse.move(600, 400);
  await page.mouse.down();
  await page.mouse.move(600, 340, { steps: 3 });
  await page.mouse.up();
  expect((await app.block("B2").boundingBox()).y).toBeCloseTo(before.y - 60, -1);
  await expect(app.card).toBeHidden();

  const session = await page.context().newCDPSession(page);
  for (const [type, apart] of [
    ["touchStart", 100],
    ["touchMove", 50],
  ])
    await session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: [-1, 1].map((side) => ({ x: 600 + side * apart, y: 400 })),
    });
  await expect
    .poll(async () => (await app.block("B2").boundingBox()).width)
    .toBeCloseTo(before.width / 2, -1);
});

for (const [way, viewport] of [
  ["upright", { width: 390, height: 844 }],
  ["on its side", { width: 844, height: 390 }],
]) {
  test.describe(`on a phone ${way}`, () => {
    test.use({ viewport, hasTouch: true, isMobile: true });

    test("a card never hides the step", async ({ app, page }) => {
      await app.click("To the start", "Next pass", "Step", "Step");
      await expect(app.title).toHaveText("Pass 1, block B4");
      await app.click("Block B4");
      await expect(app.card).toBeInViewport({ ratio: 0.99 });
      await expect(page.locator(".equation")).toBeInViewport({ ratio: 0.99 });
    });

    test("the tools are behind one button", async ({ app, page }) => {
      await expect(app.button("Textbook")).toBeHidden();
      await app.click("Tools", "Textbook", /^Dragon Book/);
      await app.press("Escape", 2);
      await expect(page.locator(".departures")).toContainText("Dragon Book");
      await app.click("Tools", "Help");
      await expect(page.getByRole("article")).toBeInViewport({ ratio: 0.99 });
    });
  });
}

test("on a phone on its side, the graph has most of the screen", async ({ app, page }) => {
  await page.setViewportSize({ width: 844, height: 390 });
  await app.click("To the start", "Next pass", "Step", "Step");
  await expectAllInSight(page);
  const { width, height } = await page
    .getByRole("region", { name: "Graph", exact: true })
    .boundingBox();
  expect(width * height).toBeGreaterThan((844 * 390) / 2);
});
