import { expect, TOPICS, test } from "./app.js";

const LOOP = "s = 0\nL: if n <= 0 goto E\ns = s + n\nn = n - 1\ngoto L\nE: print s";

test("every topic but Run has an exercise with questions, and an answer to show", async ({
  app,
  page,
}) => {
  test.slow();
  await app.click("Practise");
  for (const { title } of TOPICS.filter(({ name }) => name !== "run")) {
    await app.topic(title);
    await app.click("New exercise", "Easy");
    await expect(page.getByText(/^Exercise \d+, easy\. Share/)).toBeVisible();
    await app.click("Dismiss");
    await app.settle();
    await expect(
      page.getByRole("list", { name: "Questions" }).getByRole("textbox").first(),
      title,
    ).toBeVisible();
    await expect(page.getByText(/^0 of \d+ right$/), title).toBeVisible();
  }
});

test("leaders and edges are picked by clicks", async ({ app, page }) => {
  await app.paste(LOOP);
  await app.practise("Basic blocks");
  await expect(app.box("leaders")).toBeVisible();
  for (const [line, now] of [
    [0, "1"],
    [1, "1 2"],
    [3, "1 2 4"],
    [3, "1 2"],
  ]) {
    await page.locator(".cm-line").nth(line).click();
    await expect(app.box("leaders")).toHaveValue(now);
    await app.settle();
  }
  await app.topic("Natural loops");
  await expect(app.box("back edges")).toBeVisible();
  await app.settle();
  await expect(page.locator(".question").first()).toHaveAttribute("data-active");
  await page.locator(".arrows g[data-is]").last().dispatchEvent("click");
  await expect(app.box("back edges")).toHaveValue("B2->B1");
  await app.box("back edges").focus();
  await expect(app.button("B2->B1")).toBeVisible();
  await app.settle();

  // A click that comes before the next frame is for the box that has the focus by then.
  const loop = page.locator(".question input").nth(1);
  await loop.evaluate(async (box) => {
    box.focus();
    await new Promise((resolve) => setTimeout(resolve));
    document.querySelector(".block").click();
  });
  await expect(loop).toHaveValue("B0");
  await expect(app.box("back edges")).toHaveValue("B2->B1");
});

test("a colouring is given on the graph of the student's own neighbours", async ({ app, page }) => {
  await app.paste(LOOP);
  await app.practise("Colouring");
  await app.box("neighbours(s)").fill("n");
  await app.box("colouring").fill("s=R0");
  const figure = page.getByRole("region", { name: "Your interference graph" });
  await expect(figure.locator(".wire")).toHaveCount(1);
  await figure.getByText("n", { exact: true }).click();
  await expect(app.box("colouring")).toHaveValue("s=R0 n=R0");
  await app.click("Check");
  await expect(page.getByText("both have R0, and interfere")).toBeVisible();
  await figure.getByText(/^n/).click();
  await app.click("Check");
  await expect(page.getByText("2 of 3 right")).toBeVisible();
  await app.expectAccessible();
});

test("a program is right under any names, and a wrong one gets an input", async ({ app, page }) => {
  await app.paste("x = a + b\ny = a + b\nprint x, y");
  await app.practise("Common subexpressions");
  await app.box("program").fill("q = a + a\nprint q, q");
  await app.click("Check");
  await expect(page.getByText(/It does not do what the original does.*b/)).toBeVisible();
  await app.box("program").fill("q = a + b\nprint q, q");
  await app.click("Check");
  await expect(page.getByText("1 of 1 right")).toBeVisible();
  await app.click("My answers");
  await page.getByLabel("Your name or id").fill("s 1");
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    app.click("Download my answers"),
  ]);
  expect(file.suggestedFilename()).toBe("answers-s-1.txt");
});

test("a solver's sets are pasted, and the graph shows where they differ", async ({ app, page }) => {
  await app.paste(LOOP);
  await app.click("Practise", "use and def", "All four sets at once", "My answers");
  await page.getByLabel(/^What it printed/).fill("B1: in={n s} out={n s}\nB2: in={n s} out={s}");
  await app.click("Show the differences");
  await expect(app.block("B2")).toContainText("out +n");
  await expect(app.block("B1").locator(".tag")).toHaveCount(0);
  await app.click("Undo");
  await expect(app.box("in(B1)")).toHaveValue("");
});

test("progress is kept, and a mixed paper leans toward what went badly", async ({ app, page }) => {
  await app.paste(LOOP);
  const sit = async (topic, name, answer) => {
    await app.topic(topic);
    await app.box(name).fill(answer);
    await app.click("Check");
    await expect(page.locator(".question strong").first()).not.toBeEmpty();
  };
  await app.click("Practise");
  await sit("Basic blocks", "leaders", "1 2 3 6");
  await sit("Critical edges", "critical edges", "{}");
  await sit("Paths", "paths", "0 1 3, 0 1 2");
  await sit("Cyclomatic complexity", "nodes", "77");
  await page.reload();
  await app.click("Progress");
  await expect(app.button("Basic blocks: 100%")).toBeVisible();
  await expect(app.button("Cyclomatic complexity: 0%")).toBeVisible();
  // With one draw for all, only the weights decide, and then the order of the course.
  await page.evaluate(() => {
    Math.random = () => 0.5;
  });
  await app.click(/^A mixed paper/, "Next: Critical edges", "Next: Cyclomatic complexity");
  await expect(app.box("decisions")).toBeVisible();
});
