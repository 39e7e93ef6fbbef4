import { readdirSync } from "node:fs";
import { expect, file, SUM_LOOP, test } from "./app.js";

test("each core listing shows its sets after every pass, forward and back", async ({ app }) => {
  await app.set("By block", "Size of a step", "A pass");
  const names = readdirSync(new URL("../../tests/programs/core", import.meta.url));
  for (const name of names.filter((name) => name.endsWith(".json"))) {
    const { blocks, liveness } = JSON.parse(file(`tests/programs/core/${name}`));
    const expectPass = async (number) => {
      await expect(app.title).toHaveText(`Pass ${number}`);
      const pass = liveness.passes[number - 1];
      const sets = blocks.flatMap((_, block) =>
        [pass.in[block], pass.out[block]].map((set) => set.join(" ") || "∅"),
      );
      const shown = await app.page.locator(".band .set").allTextContents();
      expect(shown.map((set) => set.replaceAll("new ", "").replace(/\s+/g, " "))).toEqual(sets);
    };
    await app.paste(file(`tests/programs/core/${name.replace("json", "tac")}`));
    await expect(app.title).toContainText(`${liveness.passes.length} passes`);
    await app.click("Fit", "Step through from the start", "Step");
    for (let number = 1; number <= liveness.passes.length; number++) {
      await app.click("Step");
      await expectPass(number);
    }
    for (let number = liveness.passes.length - 1; number >= 1; number--) {
      await app.click("Back");
      await expectPass(number);
    }
  }
});

test("a step shows its equation, its edge and what is new", async ({ app, page }) => {
  await app.paste(SUM_LOOP);
  await app.press("Home");
  await app.press("ArrowRight", 14);
  await expect(app.title).toHaveText("Pass 2, block B4");
  await expect(app.story).toContainText("{i} ∪ ({i sum n a} − {i})");
  await expect(page.locator(".arrow-label[data-tone=source]")).toHaveText("in(B1)");
  await expect(app.row("B4")).toHaveText([
    "i",
    "i",
    "i",
    "∅",
    "i new sum new n new a",
    "new i new sum new n new a",
  ]);
  await app.click("Passes side by side");
  await expect(app.row("B3")).toHaveText(["i sum t", "i", "", ""]);
  await expect(page.locator(".cm-line.in-current")).toHaveText(["L2: i = i + 1", "goto L1"]);
});

test("the whole lesson can be worked with the keyboard alone", async ({ app, page }) => {
  const tabTo = async (target) => {
    for (
      let stops = 0;
      stops < 80 && !(await target.evaluate((it) => it === document.activeElement));
      stops++
    ) {
      await app.press("Tab");
    }
    await expect(target).toBeFocused();
  };
  await tabTo(app.editor);
  await app.press("ControlOrMeta+a");
  await page.keyboard.type("top: n = n - step\nif n goto top\nprint n");
  await app.press("Escape");
  for (const [key, title] of [
    ["Home", "Where is n live?"],
    ["PageDown", "use and def of B1"],
    ["Shift+ArrowRight", "use and def of B0"],
    ["Shift+PageDown", "Pass 1, block B0"],
    ["PageUp", "Pass 1, block B1"],
    ["Shift+ArrowLeft", "use and def of B0"],
    ["End", "3 passes: 2 changed, 1 confirmed"],
  ]) {
    await app.press(key);
    await expect(app.title).toHaveText(title);
  }
  await tabTo(app.row("B1").nth(2).getByRole("button"));
  await app.press("Enter");
  await tabTo(app.card.getByRole("button", { name: "step" }));
  await app.press("Enter");
  await expect(app.card).toContainText("Why is step not live into B1?");
  await app.press("Escape");
  await expect(app.row("B1").nth(2).getByRole("button")).toBeFocused();
  await app.press("?");
  await expect(page.getByRole("dialog", { name: "Help" })).toBeVisible();
});

test("Space plays to the answer and stops, and the timeline scrubs", async ({ app, page }) => {
  await app.paste("y = x");
  await app.set("By block", "Speed of play", "5 steps a second");
  await page.getByRole("slider", { name: "Timeline" }).focus();
  await app.press("Space");
  await expect(app.button("Pause")).toBeVisible();
  await expect(app.button("Play")).toBeVisible();
  await expect(app.title).toContainText("2 passes");
  await page.locator(".segment", { hasText: "Pass 1" }).click();
  await expect(app.title).toHaveText("Pass 1, block B0");
});

test("Blocks names the rule for each leader and edge, and greys what is unreachable", async ({
  app,
}) => {
  await app.example("An unreachable block");
  await app.topic("Basic blocks");
  await expect(app.block("B1")).toContainText("unreachable");
  await app.press("Home");
  await expect(app.blocks).toHaveCount(0);
  for (const title of [
    "Leader of B0: first statement",
    "Leader of B1: after a jump",
    "Leader of B2: jump target",
    "Jump edge B0 → B2",
    "Fall-through edge B1 → B2",
    "B2 leaves the function",
    "3 blocks, 2 edges",
  ]) {
    await app.click("Step");
    await expect(app.title).toHaveText(title);
  }
});

test("a variable says why it is live, and a block what is live between its statements", async ({
  app,
}) => {
  await app.paste(SUM_LOOP);
  await app.block("B4").locator(".band").last().getByText("n", { exact: true }).click();
  await expect(app.card).toContainText(
    "B4 → B1: line 3 reads n, and nothing on the way writes it.",
  );
  await app.click("Block B2");
  await expect(app.card.locator("dd")).toHaveText([
    "isumna",
    "t = a[i]",
    "isumnta",
    "ifFalse t goto L2",
    "isumnta",
  ]);
});

test("pointing at something lights it in all three panes", async ({ app, page }) => {
  await app.paste(SUM_LOOP);
  const shown = (links) =>
    [".editor", ".drawing", ".table"].map((pane) =>
      page.locator(`${pane} [data-is~="${links}"]`).first(),
    );
  for (const links of ["v:sum", "b3"]) {
    for (const pane of [1, 2]) {
      // In the table, members have elements once the pointer is on their set.
      await page
        .locator(".table .set", { hasText: /^\w+\s.*sum/s })
        .first()
        .hover({ position: { x: 1, y: 1 } });
      for (const element of shown(links))
        await expect(element).toHaveCSS("background-image", "none");
      await shown(links)[pane].hover({ position: { x: 4, y: 8 } });
      for (const element of shown(links))
        await expect(element).toHaveCSS("background-image", /gradient/);
    }
  }
});

for (const hasTouch of [false, true]) {
  test.describe(hasTouch ? "with a finger" : "with a mouse", () => {
    test.use({ hasTouch });

    test("a member of a set in the table is asked about", async ({ app, page }) => {
      await app.paste("first = 1\nother = 2\nL: print first, other");
      const set = app.row("B1").nth(2).getByRole("button");
      await expect(set).toHaveText("first other");
      const { x, y, width } = await set.boundingBox();
      await (hasTouch
        ? page.touchscreen.tap(x + width - 9, y + 12)
        : page.mouse.click(x + width - 9, y + 12));
      await expect(app.card.locator("h3")).toContainText("other");
    });
  });
}

test("in a long program the current block scrolls into view, and little else is in the page", async ({
  app,
  page,
}) => {
  await app.paste(Array.from({ length: 3000 }, (_, n) => `L${n}:\nx = x + y\n`).join(""));
  await expect(app.title).toContainText("2 passes");
  await app.press("Home");
  await app.press("ArrowRight");
  await expect(app.block("B2999")).toBeInViewport();
  await expect(page.locator(".cm-line.in-current").first()).toBeInViewport();
  await app.press("Shift+ArrowRight");
  await expect(app.row("B0").first()).toBeInViewport();
  expect(await page.locator("*").count()).toBeLessThan(2000);
});

test("each pane of a long program fills in as it is scrolled", async ({ app, page }) => {
  await app.paste(Array.from({ length: 300 }, (_, n) => `L${n}:\nx = x + y\n`).join(""));
  await expect(app.title).toContainText("2 passes");
  for (const [pane, last] of [
    [".table", app.row("B299").first()],
    [".drawing", app.block("B299")],
  ]) {
    await page.locator(pane).hover();
    await page.mouse.wheel(0, 100_000);
    await expect(last).toBeInViewport();
  }
  await page.locator(".cm-scroller").hover();
  await page.mouse.wheel(0, -100_000);
  await expect(page.locator(".block-names").getByText("B0", { exact: true })).toBeInViewport();
});

test("a table of long sets fits its pane on a laptop", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.example("Nested loops");
  await app.topic("Reaching definitions");
  const overflow = () =>
    page.locator(".table").evaluate((table) => table.scrollWidth - table.clientWidth);
  await expect(app.story).toContainText("reach");
  await expect.poll(overflow).toBe(0);
  await app.press("ArrowLeft");
  await expect(app.title).toContainText("Pass");
  await expect.poll(overflow).toBe(0);
});

// If a key changed anything, Chromium would hold the worker's answer back until that was painted.
test("a step touches nothing before its answer comes", async ({ app, page }) => {
  for (const topic of ["Live variables", "Loop invariants", "Colouring"]) {
    await app.topic(topic);
    await app.settle();
    await app.click("Back");
    await app.settle();
    const touched = await page.evaluate(async () => {
      const seen = [];
      const observer = new MutationObserver((changes) => seen.push(...changes));
      const all = { subtree: true, childList: true, attributes: true, characterData: true };
      observer.observe(document.body, all);
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Home", bubbles: true }));
      for (let turns = 0; turns < 50; turns++) await Promise.resolve();
      observer.disconnect();
      return { asked: window.busyWorkers.size, changes: seen.length };
    });
    expect(touched, topic).toEqual({ asked: 1, changes: 0 });
  }
});
