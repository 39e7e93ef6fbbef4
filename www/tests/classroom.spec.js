import { expect, TOPICS, test } from "./app.js";
import { refuseFullScreen } from "./sight.js";

test("each analysis has its own sets", async ({ app }) => {
  await app.paste("k = 1\nx = a + b\nif x goto L\nk = 2\nL: print k");
  await app.topic("Reaching definitions");
  await expect(app.block("B2")).toContainText(/k@1.*k@4/);
  await app.topic("Available expressions");
  await expect(app.block("B2")).toContainText("a+b");
  await app.topic("Constant propagation");
  await expect(app.block("B1")).toContainText("k=2");
  await expect(app.block("B2")).not.toContainText("k=2");
});

test("next use can start with all but the temporaries live", async ({ app, page }) => {
  await app.paste("t1 = a + b\nc = t1 * a");
  await app.topic("Next use");
  await app.click("Step through from the start", "Step");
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
  await app.practise("Basic blocks");
  await expect(app.title).toHaveText("Which lines are leaders?");
  await expect(page.locator("body")).not.toContainText(/B0|6 blocks/);
  await app.box("leaders").fill("{9, 1 3,4 6 7}");
  await app.click("Check", "Next: use and def");

  await app.box("use(B4)").press("Enter");
  const question = page.getByRole("listitem").filter({ has: app.box("use(B4)") });
  await expect(question).toContainText("Not yet");
  await expect(question).toContainText("Line 7 reads k before it writes it");
  await question.getByRole("button", { name: "Hint" }).click();
  await expect(question).toContainText("A right side is read first");
  await expect(question).not.toContainText("The answer is");
  await app.expectAccessible();
  await question.getByRole("button", { name: "k", exact: true }).click();
  await app.box("use(B4)").press("Enter");
  await expect(question.locator("strong")).toHaveText("Right");
  expect(String(await app.download("My answers", "Download my answers"))).toContain("B4: use={k}");

  await page.reload();
  await expect(app.box("use(B4)")).toHaveValue("k");
  await expect(app.box("use(B4)")).toHaveAttribute("autocorrect", "off");
  await app.click("Programs");
  await expect(page.getByText("Kept in this browser")).toBeHidden();
});

test("an exercise's link gives everyone the same one, unanswered", async ({ app, page }) => {
  await app.practise("Basic blocks");
  await app.click("Teach");
  await page.getByLabel("Seed").fill("-3");
  await expect(page.getByRole("alert")).toContainText("a whole number from 0");
  await expect(app.button("Hard")).toBeDisabled();
  await page.getByLabel("Seed").fill("2027");
  await app.click("Hard");
  await expect(app.editor).toContainText("Exercise 2027, hard");
  await app.box("leaders").fill("2");
  const student = await app.otherTab(await app.shareLink());
  await expect(student.editor).toHaveText(await app.editor.textContent());
  await expect(student.box("leaders")).toHaveValue("");
});

test("right answers with empty sets left blank get full marks", async ({ app, page }) => {
  await app.paste("x = a\nif x goto L\nx = 1\nL: print x");
  await app.click("Practise");
  const locals = { "use(B0)": "a", "def(B0)": "x", "def(B1)": "x", "use(B2)": "x" };
  for (const [name, set] of Object.entries(locals)) await app.box(name).fill(set);
  await app.click("use and def", "in and out, in the end");
  const sets = { "in(B0)": "a", "out(B0)": "x", "out(B1)": "x", "in(B2)": "x" };
  for (const [name, set] of Object.entries(sets)) await app.box(name).fill(set);
  await app.box("in(B2)").press("Enter");
  await expect(page.getByText("1 of 6 right")).toBeVisible();
  await app.drop({
    "answers.txt": String(await app.download("My answers", "Download my answers")),
  });
  await expect(page.getByRole("dialog", { name: "Marks" })).toContainText("answers.txt: 12/12");
});

test("an answer stays with its block when the conventions change", async ({ app }) => {
  await app.practise("Dominators");
  await app.box("dom(B1)").fill("B0 B1");
  await app.set("Textbook", "Number from B1", true);
  await expect(app.box("dom(B6)")).toBeVisible();
  await expect(app.box("dom(B2)")).toHaveValue("B1 B2");
  await app.click("Dominators", "use and def");
  await app.box("use(B2)").fill("k len");
  await app.click("Textbook", /^Cooper and Torczon/);
  await expect(app.box("UEVar(B1)")).toHaveValue("k len");
});

test("an embedded exercise shows its listing, and keeps its answers", async ({ app, page }) => {
  await app.practise("Basic blocks");
  await app.click("New exercise", "Easy");
  await expect(app.editor).toContainText("easy");
  const link = (await app.shareLink()).replace("#", "?embed#");
  const course = new URL("course.html", page.url()).href;
  const body = `<iframe src="${link}" width="1100" height="600"></iframe>`;
  await page.route(course, (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto(course);
  const frame = page.frameLocator("iframe");
  await expect(frame.getByRole("textbox", { name: "Program" })).toBeVisible();
  await frame.getByRole("textbox", { name: "leaders" }).fill("2 5");
  await app.expectStored("2 5");
  await page.goto(course);
  await expect(frame.getByRole("textbox", { name: "leaders" })).toHaveValue("2 5");
  await frame.getByRole("button", { name: "Show the original" }).click();
  await expect(frame.getByRole("textbox", { name: "leaders" })).toHaveValue("");
  await frame.getByRole("button", { name: "Back to my copy" }).click();
  await expect(frame.getByRole("textbox", { name: "leaders" })).toHaveValue("2 5");
});

test("a presentation's menus are on the screen, and do not stop the clicker", async ({
  app,
  page,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await refuseFullScreen(page);
  await app.click("Present");
  for (const [menu, next] of [
    ["View", "use and def of B5"],
    ["By block", "use and def of B4"],
  ]) {
    await app.click(menu);
    await expect(page.locator(":popover-open .menu-form")).toBeInViewport({ ratio: 1 });
    await app.press("PageDown");
    await expect(app.title).toHaveText(next);
  }
  await expect(page.getByRole("slider")).toHaveAttribute("aria-valuemax", "3");
  await app.press("Escape");
  await expect(app.button("Learn")).toHaveAttribute("aria-pressed", "true");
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
  await app.click("Learn");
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
  await app.set("View", "Graph", "An outline of names");
  await expect(app.blocks.first()).toHaveText("B0");
});

test("a class sees the listing to find leaders, and the graph that is being coloured", async ({
  app,
  page,
}) => {
  await app.click("Present");
  await app.topic("Basic blocks");
  await expect(page.locator(".cm-content")).toBeVisible();
  await app.topic("Colouring");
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
  };
  for (const [format, part] of Object.entries(starts))
    expect(String(await app.download("Export", format))).toContain(part);
  expect(String(await app.download("Teach", "Blank"))).not.toContain("{best k len xs}");
  expect(String(await app.download("Teach", "With its key"))).toContain("{best k len xs}");
});

test("every topic exports the table that is on show, under its own name", async ({ app, page }) => {
  test.slow();
  const tables = new Set();
  const exportTable = async (topic) => {
    await app.click("Export");
    await expect(page.getByRole("group", { name: `Table: ${topic}` })).toBeVisible();
    const csv = String(await app.download("CSV"));
    expect(csv.trim().split("\n").length, topic).toBeGreaterThan(1);
    tables.add(csv);
  };
  for (const { title } of TOPICS) {
    await app.topic(title);
    await app.settle();
    await exportTable(title);
  }
  expect(tables.size).toBe(TOPICS.length);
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
  await app.set("View", "Graph", "Branches side by side");
  await app.topic("Dominators");
  await expect(app.story).toContainText(/dominat/i);
  await app.paste("def f(a):\n    return a");
  await expect(app.button("Read as Python")).toBeVisible();
  await app.click("Help", "Notations");
  await expect(app.page.getByRole("heading", { name: "Globals" })).toBeAttached();
  await app.click("Close", "Share");
  await expect(app.page.getByText("It works on this computer only")).toBeVisible();
});
