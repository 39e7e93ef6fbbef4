import { expect, test } from "./app.js";

const REPEATS =
  "t1 = 4 * i\nx = a[t1]\nif x < top goto L\nt2 = 4 * i\na[t2] = top\nL: y = a[t1]\nreturn y";
const strip = (page) => page.getByRole("region", { name: "Pipeline" });
const passes = (page) => strip(page).locator("li + li .pass");

test("a step strikes out the old line and lights its reason, and a line says why not", async ({
  app,
  page,
}) => {
  await app.paste(REPEATS);
  await app.topic("Common subexpressions");
  await app.click("Step through from the start", "Step");
  await expect(app.title).toHaveText("Line 4 need not compute 4 * i again");
  await expect(app.block("B1").locator(".role-skipped")).toHaveText("4 * i");
  await expect(app.block("B1")).toContainText("t2 = 4 * i t1");
  await expect(app.block("B0").locator("[data-tone=evidence]")).toHaveText("t1 = 4 * i");
  await expect(page.locator(".arrow-label[data-tone=evidence]")).toHaveText("4*i");

  const cause = "the store at line 5 may change a[t1]";
  await app.block("B2").locator(".lines > div").first().click();
  await expect(app.card).toContainText(cause);
  await expect(app.card).toContainText("B1 → B2");
  await app.click("Close the card", "Block B2", "Why not line 6?");
  await expect(app.card).toContainText(cause);
  await app.expectAccessible();
});

test("the DAG grows line by line, and grey edges come to life", async ({ app, page }) => {
  await app.topic("Value numbering and DAGs");
  await app.click("Step through from the start", "Step");
  await expect(page.getByText("The DAG of B0: 3 nodes, 2 edges")).toBeVisible();
  await app.press("ArrowRight", 2);
  await expect(app.row("#3")).toHaveText(["#1 + #2", "t1, t3"]);

  await app.topic("Conditional constants");
  await app.click("Step through from the start");
  await expect(page.locator(".arrows .untaken")).toHaveCount(6);
  await app.click("Next phase");
  await expect(page.locator(".arrows .untaken")).toHaveCount(2);
  await expect(app.row("rate.4")).toHaveText(["1", "⊥"]);
});

test("passes are added, moved and removed, and a link holds them and the version", async ({
  app,
  page,
}) => {
  await app.paste(REPEATS);
  await app.topic("Pipeline");
  await expect(strip(page)).toContainText("Same results on");
  await app.click(
    "Add a pass",
    "Remove them all",
    /^dce/,
    "Add a pass",
    /^cse/,
    "Add a pass",
    /^copy/,
  );
  await expect(passes(page)).toHaveText(["dce 0", "cse 1", "copy 1"]);
  await app.set("Add a pass", "Repeat them until nothing changes", true);
  await expect(passes(page)).toHaveText(["dce 1", "cse 1", "copy 1"]);
  await app.set("Add a pass", "Repeat them until nothing changes", false);
  await app.click("dce 0", "Move it later", "dce 0", "Move it later");
  await expect(passes(page)).toHaveText(["cse 1", "copy 1", "dce 1"]);
  await app.click("dce 1", "Remove it", "cse 1", "Go to its first rewrite");
  await expect(app.title).toHaveText("Common subexpressions: Line 4 need not compute 4 * i again");
  await expect(app.story).toContainText("available here");
  await app.click("Your program");
  await expect(app.title).toHaveText("Pipeline");
  await app.click("cse 1", "Go to its first rewrite");
  await app.expectAccessible();

  await app.click("Study this version");
  await app.topic("Reaching definitions");
  const guest = await app.otherTab(await app.shareLink());
  await expect(
    guest.page.getByText("as the pipeline leaves it after Common subexpressions"),
  ).toBeVisible();
  await expect(guest.block("B1")).toContainText("t2 = t1");
  await expect(guest.block("B1")).toContainText("a[t2] = top");
  await guest.click("Back to the pipeline");
  await expect(passes(guest.page)).toHaveText(["cse 1", "copy 1"]);
});

test("a second program is compared with the first, and is kept", async ({ app, page }) => {
  await app.paste("y = x / 2\nprint y");
  await app.topic("Compare two programs");
  await expect(app.title).toHaveText("Paste a second program below");
  await app.box("The second program").fill("y = x >> 1\nprint y");
  await expect(app.story).toContainText(
    "With x = -1, as line 1 of the output the first prints “0”",
  );
  await app.box("The second program").fill("print x / 2");
  await expect(app.title).toHaveText("Same results on 200 inputs");
  await app.expectStored("print x / 2");
  await page.reload();
  await expect(app.box("The second program")).toHaveValue("print x / 2");
  await app.box("The second program").fill("goto nowhere");
  await expect(app.title).toContainText("Line 1 of the second program");
});
