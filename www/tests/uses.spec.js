import { expect, test } from "./app.js";

test("phis are placed and renamed, and pruning strikes out the dead ones", async ({
  app,
  page,
}) => {
  await app.topic("Minimal SSA");
  await expect(app.block("B1")).toContainText("best.2 = phi(B0: best.1, B4: best.4)");
  await app.click("To the start", "Next phase", "Step", "Step");
  await expect(app.title).toHaveText("Renaming B1");
  await expect(app.block("B1")).toContainText("best.2 = phi(B0: best.1, B4: best)");
  await expect(app.row("best")).toHaveText(["B1 B4", "best best.1 new best.2"]);
  await app.topic("Pruned SSA");
  await expect(page.locator(".lines > div:has(.role-skipped)")).toHaveText("v = phi()");
});

test("a block opens into its operations, and a value is followed to its definition", async ({
  app,
  page,
}) => {
  await app.append(" ");
  await app.topic("Data-flow graphs");
  await app.click("Flow graph", "Block B3", "Inside B3");
  const inside = page.getByRole("region", { name: "Inside B3" });
  await expect(inside.locator(".node")).toHaveText(["best.3 = v.1", "v.1", "best.3"]);
  await inside.getByRole("button", { name: "v.1" }).click();
  await expect(app.card).toContainText("It is defined by line 4 in B2.");
  await expect(page.getByRole("region", { name: "Inside B2" })).toBeVisible();
});

test("dead stores are struck through, and a fragment keeps all but its temporaries", async ({
  app,
  page,
}) => {
  await app.paste("t1 = a\nt2 = t1\nb = a");
  await app.topic("Dead stores");
  await expect(app.story).toContainText("every name but temporaries is taken to be live at exit");
  await expect(app.title).toHaveText("2 dead stores, in 2 rounds");
  await expect(page.locator(".editor .role-skipped")).toHaveText(["t1 = a", "t2 = t1"]);
  await app.click("Really nothing");
  await expect(app.title).toHaveText("3 dead stores, in 2 rounds");
});

test("live ranges show the pressure, and too few registers spill", async ({ app, page }) => {
  await app.append(" ");
  await app.topic("Live ranges");
  await expect(app.title).toHaveText("The highest pressure is 5");
  await expect(app.row("9")).toHaveText(["return best", "1", "live ○", "", "", "", ""]);
  await app.topic("Colouring");
  await expect(app.title).toContainText("spilled");
  await page.getByLabel("Registers, k").fill("5");
  await expect(app.title).toHaveText("5 registers used, nothing spills");
  await expect(
    page.getByRole("region", { name: "Interference graph" }).locator(".node"),
  ).toHaveCount(5);
  await app.expectAccessible();
});

test("a run takes inputs, dims dead values, and asks before going on for long", async ({
  app,
  page,
}) => {
  await app.topic("Run");
  await page.getByLabel("xs =").fill("[1, 50, 2, 3]");
  await expect(app.story).toContainText("returned = 50");
  await expect(app.block("B1")).toContainText("ran 5, estimated 11.3");
  await app.click("To the start", "Step", "Step", "Step", "Step");
  await expect(app.row("v")).toHaveText(["1", "dead"]);
  await page.getByLabel("len =").fill("9");
  await expect(app.story).toContainText("Stopped at line 4");
  await app.paste("i = 0\nL: i = i + 1\nif i < 60000 goto L\nprint i");
  await expect(app.story).toContainText("step limit of 100000");
  await app.click("Go on, ten times as far");
  await expect(page.locator(".output pre")).toHaveText("60000");
});

test("all of a run's output can be seen, and a bad k says what is wrong", async ({ app, page }) => {
  await app.paste("i = 0\nL: i = i + 1\nprint i\nif i < 40 goto L");
  await app.topic("Run");
  await expect(page.locator(".output pre")).toHaveText(/^1\s+2\s.*\s40$/s);
  await app.expectAccessible();
  await app.topic("Colouring");
  await page.getByLabel("Registers, k").fill("0");
  await expect(page.getByRole("alert")).toContainText("from 1 to 999");
});
