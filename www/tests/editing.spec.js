import { readdirSync } from "node:fs";
import { expect, file, SUM_LOOP, test } from "./app.js";

test("an error keeps the last picture, dimmed, until one click fixes it", async ({ app, page }) => {
  await app.paste(SUM_LOOP.replace("goto L1", "goto LL1"));
  await expect(app.problems).toContainText(
    "Line 8, column 10 LL1 is not defined; did you mean L1?",
  );
  await expect(page.locator(".mistake")).toHaveText("LL1");
  await expect(page.getByText("Out of date")).toBeVisible();
  await expect(app.block("B0")).toContainText("best = 0");
  await app.click("Change to L1");
  await expect(app.block("B4")).toContainText("goto L1");
  await expect(page.getByText("Out of date")).toBeHidden();
});

test("the picture follows each keystroke and keeps its zoom", async ({ app, page }) => {
  await app.click("Zoom in");
  const zoom = await page.locator(".canvas").getAttribute("style");
  await app.editor.getByText("best").first().click();
  await app.press("End");
  await page.keyboard.type("+z");
  await expect(app.row("B0").first()).toHaveText("z");
  await expect(page.locator(".canvas")).toHaveAttribute("style", zoom);
});

test("every example opens without a problem, and loading one can be undone", async ({
  app,
  page,
}) => {
  await app.paste("mine = 1");
  await app.example("Nested loops");
  await expect(app.title).toContainText("4 passes");
  await app.click("Undo");
  await expect(app.editor).toHaveText("mine = 1");

  // One file is the second program of an example.
  const count = readdirSync(new URL("../examples", import.meta.url)).length - 1;
  for (let index = 0; index < count; index++) {
    const before = await app.blocks.allTextContents();
    await app.click("Programs");
    await page.getByText("More examples").click();
    await page
      .locator(".programs :is(fieldset:has(+ details), details) > button")
      .nth(index)
      .click();
    await expect.poll(() => app.blocks.allTextContents()).not.toEqual(before);
    await expect(app.problems).toBeHidden();
  }
});

test("a file is opened or dropped, and one that is not text is refused", async ({ app, page }) => {
  const choose = (name, buffer) =>
    page
      .locator(".source input[type=file]")
      .setInputFiles({ name, mimeType: "text/plain", buffer });
  await choose("windows.tac", Buffer.from(`\uFEFF${SUM_LOOP.replaceAll("\n", "\r\n")}`, "utf16le"));
  await expect(app.row("B0")).toHaveText(["∅", "i sum", "n a", "i sum n a"]);
  await choose("photo.txt", Buffer.from([0x89, 0x50, 0, 0, 0x1a]));
  await expect(page.getByRole("alert")).toContainText("photo.txt is not a text file");
  await expect(app.editor).toContainText("return sum");
  await app.drop({ "triangle.bril": file("www/examples/triangle.bril") });
  await expect(app.button("Read as Bril")).toBeVisible();
  await expect(app.row("B0")).toHaveText(["∅", "one total", "n", "n one total"]);
});

test("pasted markup stays text", async ({ app, page }) => {
  await app.paste('print "<img src=x onerror=alert(1)>"\nif a == "<b>" goto <i>\n<i>:');
  await expect(app.block("B0")).toContainText("<img src=x onerror=alert(1)>");
  await expect(page.locator("main :is(img[src], b, i)")).toHaveCount(0);
});

test("the page says how it read the text", async ({ app, page }) => {
  await app.paste("Exercise 2\nx = T[i]\nunused:\nprint x");
  await expect(page.locator(".role-skipped")).toHaveText("Exercise 2");
  await app.click("Read as TAC");
  await page.getByLabel("Show what each line reads and writes").check();
  await expect(page.locator(".cm-line").nth(1)).toHaveAttribute(
    "data-effects",
    "reads T i; writes x",
  );
  await app.press("Escape");
  await app.click("T", /^Not a variable/);
  await expect(app.row("B0").first()).toHaveText("i");
  await app.click("Use jump targets");
  await expect(app.blocks).toHaveCount(1);
});

test("a decimal keeps its value, which the smallest build cannot read", async ({ app, page }) => {
  await app.paste("L: x = x / 2\nif x > 0.25 goto L\nprint x");
  await expect(page.locator(".arrow-label").first()).toContainText("x > 0.25");
});

test("each function has its own graph", async ({ app }) => {
  await app.example("Two functions");
  await expect(app.blocks).toHaveCount(1);
  await app.click("main", "gcd");
  await expect(app.blocks).toHaveCount(3);
});

test("conventions change the answer, and are remembered", async ({ app, page }) => {
  await app.paste("t1 = a\nb = t1");
  await app.set("Textbook", "Number from B1", true);
  await app.set("Textbook", "Live at exit", "All but temporaries");
  await expect(page.locator(".departures")).toHaveText(
    "Textbook: from B1 · live at exit: all but temporaries",
  );
  await expect(app.row("B1")).toHaveText(["a", "t1 b", "a", "a b"]);
  await app.set("Textbook", "Blocks start at", "Every statement");
  await expect(app.blocks).toHaveCount(2);

  await app.click("Textbook", /^Cooper and Torczon/);
  await page.getByLabel("Draw ENTRY and EXIT").check();
  await page.getByLabel("A visit updates").selectOption("in, then out");
  await expect(page.getByRole("option", { name: "No in changes" })).toBeDisabled();
  await page.reload();
  await expect(page.getByRole("columnheader", { name: "UEVar" })).toBeVisible();
  await expect(page.locator(".terminal")).toHaveText(["ENTRY", "EXIT"]);
  await expect(app.story).toContainText("first to last, in before out");
});

test("picking the topic or the mode that is on show changes nothing", async ({ app, page }) => {
  await app.click("Textbook", /^Dragon Book/);
  await app.press("Escape");
  await app.topic("Reaching definitions");
  await app.click("Step through from the start", "Step");
  await expect(app.title).toHaveText("gen and kill of B1");
  await app.topic("Reaching definitions");
  await app.click("Learn", "Step", "Textbook");
  await expect(app.title).toHaveText("gen and kill of B2");
  await expect(page.getByLabel("A visit updates").locator(":checked")).toHaveText("in, then out");
  await expect(page.getByLabel("Stop when").locator(":checked")).toHaveText("No out changes");
});
