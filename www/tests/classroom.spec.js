import { App, expect, test } from "./app.js";

const box = (page, name) => page.getByRole("textbox", { name, exact: true });

test("each analysis has its own sets", async ({ app }) => {
  await app.paste("k = 1\nx = a + b\nif x goto L\nk = 2\nL: print k");
  await app.click("Live variables", "Reaching definitions");
  await expect(app.block("B2")).toContainText(/k@1.*k@4/);
  await app.click("Reaching definitions", "Available expressions");
  await expect(app.block("B2")).toContainText("a+b");
  await app.click("Available expressions", "Constant propagation");
  await expect(app.block("B1")).toContainText("k=2");
  await expect(app.block("B2")).not.toContainText("k=2");
});

test("next use can start with all but the temporaries live", async ({ app, page }) => {
  await app.paste("t1 = a + b\nc = t1 * a");
  await app.click("Live variables", "Next use", "Step through from the start", "Step");
  await expect(app.story).toContainText("c after = dead");
  await page.getByLabel("Start with temporaries dead").check();
  await app.click("Step through from the start", "Step");
  await expect(app.story).toContainText("c after = live");
});

test("orders are compared, and one is picked to step through", async ({ app, page }) => {
  await app.click("Compare orders");
  const rows = page.getByRole("table", { name: "Visiting orders" }).locator("tbody tr");
  await expect(rows).toHaveCount(5);
  await expect(rows.first().locator("td")).toHaveText(["3", "18", "the same"]);
  await app.expectAccessible();
  await app.click("Worklist");
  await expect(app.button("Back")).toHaveAttribute("aria-disabled", "true");
  await app.click("Next pass", "Step", "Step");
  await expect(app.story).toContainText(/worklist/i);
});

test("practice hides the answers, diagnoses, hints, and makes a file", async ({ app, page }) => {
  await app.click("Practice");
  await expect(app.title).toHaveText("Which lines are leaders?");
  await expect(page.locator("body")).not.toContainText(/B0|6 blocks/);
  await box(page, "leaders").fill("{9, 1 3,4 6 7}");
  await app.click("Check", "Next: use and def");

  await box(page, "use(B4)").press("Enter");
  const question = page.getByRole("listitem").filter({ has: box(page, "use(B4)") });
  await expect(question).toContainText("Not yet");
  await expect(question).toContainText("Line 7 reads k before it writes it");
  await question.getByRole("button", { name: "Hint" }).click();
  await expect(question).toContainText("A right side is read first");
  await expect(question).not.toContainText("The answer is");
  await app.expectAccessible();
  await question.getByRole("button", { name: "k", exact: true }).click();
  await box(page, "use(B4)").press("Enter");
  await expect(question.locator("strong")).toHaveText("Right");
  expect(String(await app.download("Download my answers"))).toContain("B4: use={k}");

  await page.reload();
  await expect(box(page, "use(B4)")).toHaveValue("k");
});

test("an exercise's link gives everyone the same one, unanswered", async ({
  app,
  page,
  context,
}) => {
  await app.click("Practice", "New exercise");
  await page.getByLabel("Seed").fill("2027");
  await app.click("Hard");
  await expect(app.editor).toContainText("Exercise 2027, hard");
  await box(page, "leaders").fill("2");
  const student = await new App(await context.newPage()).open(await app.shareLink());
  await expect(student.editor).toHaveText(await app.editor.textContent());
  await expect(box(student.page, "leaders")).toHaveValue("");
});

test("a presentation gives nothing away, and can ask before it reveals", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.click("Present");
  await expect(app.editor).toBeHidden();
  await expect(app.button("Back")).toHaveAttribute("aria-disabled", "true");
  await expect(page.locator(".player, .explanation").getByText(/pass [23]/i)).toHaveCount(0);
  await app.click("Next pass");
  await page.getByLabel("Ask, then reveal").check();
  await app.press("PageDown");
  await expect(app.button("Reveal")).toBeVisible();
  await expect(app.story).toContainText("?");
  await app.press("PageDown");
  await expect(page.locator(".equation")).toBeInViewport({ ratio: 1 });
  await expect(page.locator(".block[data-tone=current]")).toBeInViewport({ ratio: 1 });
  await app.expectAccessible();
  await app.click("Leave");
  await expect(app.editor).toBeVisible();
});

test("on a projector, each step of a 15-block graph is in view and large", async ({
  app,
  page,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  const choices = Array.from(
    { length: 7 },
    (_, n) => `L${n}: if x > ${n} goto L${n + 1}\nx = x + y\n`,
  );
  await app.paste(`${choices.join("")}L7: if x goto L0`);
  await expect(page.locator(".totals")).toContainText("15 blocks");
  await app.click("Present", "Next pass");
  const current = page.locator(".block[data-tone=current]");
  for (let block = 14; block >= 0; block--) {
    await app.press("PageDown");
    await expect(app.title).toHaveText(`Pass 1, block B${block}`);
    for (const part of [current, page.locator(".equation"), page.locator(".player")])
      await expect(part).toBeInViewport({ ratio: 0.99 });
    const line = current.locator(".lines > div").first();
    await expect(line).toHaveText(new RegExp(`^\\s*${block + 1} `));
    expect((await line.boundingBox()).height).toBeGreaterThan(25);
  }
  await app.click("Column", /^Outline/);
  await expect(app.blocks.first()).toHaveText("B0");
});

test("a class sees the listing to find leaders, and the graph that is being coloured", async ({
  app,
  page,
}) => {
  await app.click("Present", "Blocks");
  await expect(page.locator(".cm-content")).toBeVisible();
  await app.click("Registers", "Dead stores", "Colouring");
  await expect(app.title).toHaveText("Registers by colouring");
  await app.click("Next phase", "Step");
  await expect(
    page.locator(".graph").getByRole("region", { name: "Interference graph" }),
  ).toBeVisible();
});

test("an embedded page leaves the draft alone", async ({ app, page }) => {
  const link = await app.shareLink();
  await app.paste("mine = 1");
  await app.open(link.replace("#", "?embed#"));
  await expect(app.blocks).toHaveCount(6);
  await expect(app.editor).toBeHidden();
  await app.click("To the start");
  await app.open();
  await expect(app.editor).toHaveText("mine = 1");
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
});

test("every format can be exported", async ({ app }) => {
  const starts = {
    SVG: "<svg",
    PNG: "PNG",
    DOT: "digraph",
    TikZ: "\\begin{tikzpicture}",
    Markdown: "| B0 |",
    LaTeX: "\\begin{tabular}",
    CSV: "\nB0,",
    Blank: "<table",
    "With its key": "{best k len xs}",
  };
  for (const [format, part] of Object.entries(starts))
    expect(String(await app.download("Export", format))).toContain(part);
});

test("an export of a program with errors says why there is none", async ({ app, page }) => {
  await app.paste("goto nowhere");
  await app.click("Export", "SVG");
  await expect(page.getByRole("alert")).toContainText("has errors");
});

test("dropped answers are marked, past a file that cannot be read", async ({ app, page }) => {
  await app.paste("x = y\nreturn x");
  await app.drop({
    "bad.txt": "\0",
    "right.txt": "B0: use={y} def={x} in={y} out={}",
    "wrong.txt": "B0: use={y} def={x} in={} out={y}",
  });
  const marks = page.getByRole("dialog", { name: "Marks" });
  await expect(marks).toContainText("bad.txt: cannot be read");
  await expect(marks).toContainText("right.txt: 4/4");
  await expect(marks).toContainText("swapped");
  expect(String(await app.download("Download as CSV"))).toContain("right.txt,4,4");
});

test("the single file works from a disk, with no network", async ({ app, context }) => {
  await context.setOffline(true);
  await app.open(new URL("../../dist/tacflow.html", import.meta.url).href);
  await expect(app.blocks).toHaveCount(6);
  expect(String(await app.download("Export", "SVG"))).toContain("<svg");
  await app.click("Column", /^Side by side/);
  await app.click("Loops");
  await expect(app.story).toContainText(/dominat/i);
  await app.paste("def f(a):\n    return a");
  await expect(app.button("Read as Python")).toBeVisible();
});
