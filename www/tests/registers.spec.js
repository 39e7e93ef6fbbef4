import { expect, test } from "./app.js";

const TIGHT = "far = n * 2\na = n + 1\nb = a * n\nc = b\nprint c + far";
const graph = (page) => page.getByRole("region", { name: "Interference graph" });
const setK = (page, k) => page.getByLabel("Registers, k").fill(k);

test("too few registers spill, and the result runs", async ({ app, page }) => {
  await app.paste(TIGHT);
  await app.topic("Colouring");
  await expect(app.title).toHaveText("3 registers used, nothing spills");
  await setK(page, "1");
  await expect(app.story).toContainText("Line 3 needs 2 registers at once");
  await setK(page, "2");
  await expect(app.story).toContainText("in the text = 1 load, 1 store and 0 copies");
  await app.set("Rules", "Coalesce", "Never");
  await expect(page.getByText("Textbook: coalesce never")).toBeVisible();
  await app.topic("Linear scan");
  await expect(app.story).toContainText("by colouring = 1 variable spilled");
  await app.click("Use the result");
  await expect(app.editor).toContainText("spill[0] = R");
  await app.topic("Run");
  await page.getByLabel("n =").fill("3");
  await expect(page.locator(".output pre")).toHaveText("18");
});

test("a student colours a typed graph another way, and a link holds that", async ({
  app,
  page,
}) => {
  await app.paste("a -- b, c\nb -- c\nc -- d\nd = e");
  await expect(page.getByText("an interference graph with no program")).toBeVisible();
  await app.topic("Colouring");
  await app.click("Step through from the start", "Step");
  await graph(page).getByRole("button", { name: /^c/ }).click();
  await expect(app.card).toContainText("c has 3 neighbours, not fewer than 3");
  await graph(page).getByRole("button", { name: /^b/ }).click();
  await app.expectAccessible();
  await app.click("Simplify b next");
  await expect(app.title).toHaveText("Simplify: b (your choice)");

  const guest = await app.otherTab(await app.shareLink());
  await expect(guest.title).toHaveText("Simplify: b (your choice)");
  await guest.click("Forget my choices", "Step through from the start", "Step", "Step");
  await expect(guest.title).toHaveText("Simplify: a");
});

test("a line shows its chains", async ({ app }) => {
  await app.paste("x = 1\nif c goto L\nx = 2\nL: print x\nx = 3\nprint x");
  await app.topic("Chains and webs");
  await expect(app.title).toHaveText("3 webs of 2 variables");
  await app.click("Block B2", "Line 4");
  await expect(app.card).toContainText("Line 4 can read the value of x from line 1 and line 3.");
});
