import { expect, test } from "./app.js";

const COUNT = "k = 0; while (k < 50) k++; print(k);";

test("intervals are widened and narrowed, and each cell of the grid says why", async ({
  app,
  page,
}) => {
  await app.paste(COUNT);
  await app.topic("Intervals");
  await expect(app.title).toHaveText("5 passes: 3 to widen, 2 to narrow");
  await expect(app.row("in(B3)")).toHaveText(["[50,50]"]);
  await app.row("in(B3)").getByText("[50,50]").click();
  await expect(app.card).toContainText("as [50,50] from B1 (since k >= 50)");
  await app.click("And out of B1?");
  await expect(app.card).toContainText("Those combine to [0,50].");

  await app.click("Lattice and widening");
  await page.getByLabel("Narrow afterwards").uncheck();
  await expect(app.row("in(B3)")).toHaveText(["[50,∞]"]);
  await page.getByLabel("Widen", { exact: true }).selectOption({ index: 2 });
  await expect(app.title).toContainText("52 passes");
});

test("the meet over all paths stands beside the fixed point, and ⊤ can be either end", async ({
  app,
  page,
}) => {
  await app.example("Either order");
  await app.topic("Constant propagation");
  await expect(app.story).toContainText(
    "at out(B3) it has 10 for span, where the fixed point has ⊥",
  );
  await expect(page.getByRole("columnheader", { name: "All paths" })).toBeVisible();
  await app.click("Lattice");
  await page.getByLabel("⊤ stands for").selectOption("Any value");
  await expect(app.story).toContainText("where the fixed point has ⊤");
});

test("a built-in analysis opens as rules, which can be changed, got wrong and shared", async ({
  app,
  page,
}) => {
  await app.paste("t = a + b\nif c goto L\na = 0\nL: u = a + b");
  await app.topic("Available expressions");
  await app.click("Change the rules");
  const [rules, top] = [page.getByLabel("The rules"), (shown) => shown.row("B2").nth(2)];
  await expect(top(app)).toHaveText("∅");
  await app.click("Choose");
  await page.getByLabel("meet").selectOption("union");
  await expect(top(app)).toHaveText("a+b");
  await app.press("Escape");
  await expect(top(await app.otherTab(await app.shareLink()))).toHaveText("a+b");

  await rules.fill("direction: forward\nmeet: onion");
  await expect(
    page.getByText("Line 2 of the rules: meet is one of union, intersection"),
  ).toBeVisible();
  await app.click("Start from");
  await page.getByText("Each block's gen and kill, typed").click();
  await expect(top(app)).toHaveText("d1 d2 d3");
  await app.click("Undo");
  await expect(rules).toHaveValue("direction: forward\nmeet: onion");
});

test("runs tick off prime paths, and one that fails says why", async ({ app, page }) => {
  await app.paste("s = 0\nL: if n <= 0 goto M\ns = s + n\nn = n - 1\ngoto L\nM: print s");
  await app.topic("Prime paths");
  await expect(app.title).toHaveText("5 prime paths, 2 tests");
  await page.getByLabel("Your runs").fill("n=1\nn=lots");
  await expect(app.story).toContainText("Your runs cover 3 of the 5, and miss 1 and 5.");
  await expect(app.story).toContainText("for n, lots is not a number");
  await expect(app.row("2")).toHaveText(["B0 B1 B2", "T2", "✓ 1"]);
});

test("any statement can be sliced, and each back edge can have its loop", async ({ app, page }) => {
  await app.example("Two results");
  await app.topic("Backward slice");
  await expect(app.title).toHaveText("The slice of line 10: 5 statements");
  await page.getByLabel("Slice from").selectOption("9: print low");
  await expect(app.story).toContainText("It leaves out lines 2, 5 and 10.");
  await app.topic("Natural loops");
  await app.example("Two results");
  await page.getByLabel("One loop for each back edge").check();
  await expect(app.title).toHaveText("2 natural loops");
});
