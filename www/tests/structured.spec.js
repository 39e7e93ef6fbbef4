import { expect, test } from "./app.js";

const HALVING = `steps = 0;
while (n > 1 && steps < cap) {
  n = n / 2;
  steps++;
}
return steps;`;

test("pasted C gives its own graph, and one button gives its three-address code", async ({
  app,
}) => {
  await app.paste(HALVING);
  await expect(app.button("Read as Structured code")).toBeVisible();
  await expect(app.block("B1")).toContainText("while (n > 1 && steps < cap)");
  await expect(app.blocks).toHaveCount(4);
  await app.click("As three-address code");
  await expect(app.block("B1")).toContainText("ifFalse n > 1 goto L2");
  await expect(app.blocks).toHaveCount(5);

  const other = await app.otherTab(await app.shareLink());
  await expect(other.button("As three-address code")).toHaveAttribute("aria-pressed", "true");
  await app.expectAccessible();
});

test("a step of the translation lights its text, and leaves a jump open", async ({ app, page }) => {
  await app.paste(HALVING);
  await app.topic("Three-address code");
  await app.click("Textbook", /^Dragon Book style/);
  await app.press("Escape");
  await expect(app.title).toHaveText("11 statements, 2 temporaries");
  await app.click("Step through from the start");
  await app.press("ArrowRight", 2);
  await expect(page.locator(".cm-content .lit")).toHaveText("n > 1");
  await expect(app.block("B2")).toContainText("if n > 1 goto _");
  await expect(app.story).toContainText("truelist");
  await app.expectAccessible();
});

test("the translation follows its conventions into the editor", async ({ app, page }) => {
  await app.paste(HALVING);
  await app.topic("Three-address code");
  await app.set("Textbook", "Jumps go to", "Lines from 1");
  await expect(page.locator(".departures")).toContainText("jumps go to lines from 1");
  await app.click("Use the result");
  await expect(app.editor).toContainText("2: ifFalse n > 1 goto 7");
  await expect(app.button("Read as TAC")).toBeVisible();
});

test("registers start from three-address code, and the page says so", async ({ app }) => {
  await app.paste(HALVING);
  await app.topic("Live ranges");
  await expect(app.button("As three-address code")).toBeDisabled();
  await expect(app.button("As three-address code")).toHaveAttribute("aria-pressed", "true");
});

test("a brace that is never closed is pointed at", async ({ app }) => {
  await app.paste(HALVING.replace("}", ""));
  await expect(app.problems).toContainText("this { is never closed");
  await expect(app.editor.locator(".mistake")).toHaveText("{");
});
