import { gzipSync } from "node:zlib";
import { expect, SUM_LOOP, test } from "./app.js";

const fragment = (content) => `#v1.${gzipSync(content).toString("base64url")}`;

test("the draft and its step survive a reload", async ({ app, page }) => {
  await app.paste(SUM_LOOP);
  await app.press("Home");
  await app.press("ArrowRight", 8);
  await expect(app.title).toHaveText("Pass 1, block B4");
  await page.reload();
  await expect(app.title).toHaveText("Pass 1, block B4");
  await expect(app.editor).toContainText("return sum");
});

test("a link opens the same step, and never touches the draft", async ({ app, page }) => {
  await app.paste(SUM_LOOP);
  await app.set("Textbook", "Number from B1", true);
  await app.topic("Basic blocks");
  await app.click("To the start", "Step", "Step");
  await expect(app.title).toHaveText("Leader of B2: jump target");
  const link = await app.shareLink();
  await app.paste("mine = 1");
  await page.reload();

  const guest = await app.otherTab(link);
  await expect(guest.title).toHaveText("Leader of B2: jump target");
  await guest.click("Back to my draft");
  await expect(guest.editor).toHaveText("mine = 1");
  await guest.editor.press("ControlOrMeta+z");
  await guest.page.reload();
  await expect(guest.editor).toHaveText("mine = 1");
});

test("edits to a link's program are kept, and so is the original", async ({ app, page }) => {
  const [first, second] = ["one = 1", "two = 2"].map((text) =>
    fragment(JSON.stringify({ text, settings: {} })),
  );
  await app.open(first);
  await app.append("0");
  await app.open(second);
  await expect(app.editor).toHaveText("two = 2");
  await page.goBack();
  await expect(app.editor).toHaveText("one = 10");

  const later = await app.otherTab(first);
  await expect(later.editor).toHaveText("one = 10");
  await expect(later.page.getByText("your own copy of a link")).toBeVisible();
  await later.click("Show the original");
  await expect(later.editor).toHaveText("one = 1");
  await later.click("Dismiss");
  await expect(later.page.locator(".notice")).toHaveCount(0);
  await later.click("Programs", /^one = 10/);
  await expect(later.editor).toHaveText("one = 10");
});

test("a link that is opened again shows the step that was shared", async ({ app }) => {
  await app.click("To the start");
  await expect(app.title).toContainText("Where is");
  const link = await app.shareLink();
  const guest = await app.otherTab(link);
  await guest.click("Step");
  await expect(guest.title).toContainText("use and def");
  await guest.page.evaluate((address) => location.assign(address), link);
  await expect(guest.title).toContainText("Where is");
});

test("two tabs never write over each other", async ({ app, page }) => {
  await app.paste("old = 1");
  await app.expectStored("old = 1");
  const other = await app.otherTab();
  await other.append("2");
  await expect(app.editor).toHaveText("old = 12");

  await app.paste("newer = 3");
  await other.append(" ");
  await other.expectStored("old = 12 ");
  await page.reload();
  await expect(app.editor).toHaveText("newer = 3");
  await other.click("Programs", /^newer = 3/);
  await expect(other.editor).toHaveText("newer = 3");
});

test("a change that a tab did not hear of is kept beside its own", async ({ app, page }) => {
  await app.paste("base = 1");
  await app.expectStored("base = 1");
  // A tab gets no event for what it stores itself.
  await page.evaluate(() => {
    const key = Object.keys(localStorage).find((each) => localStorage[each] === "base = 1");
    localStorage[key] = "unheard = 2";
  });
  await app.append("0");
  await app.expectStored("base = 10");
  await app.expectStored("unheard = 2");
});

test("examples and pastes leave a program in the menu, and undo returns to it", async ({
  app,
  page,
}) => {
  await app.paste("mine = 1");
  await app.click("Programs");
  await page.getByLabel("This one's name").fill("Homework 3");
  await app.expectAccessible();
  await app.press("Escape");
  await app.example("Nested loops");
  await app.example("A branch");
  await page.reload();
  await app.click("Programs", /^Homework 3/);
  await expect(app.editor).toHaveText("mine = 1");

  await app.paste("other = 2");
  await app.editor.press("ControlOrMeta+z");
  await expect(app.editor).toHaveText("mine = 1");
  page.once("dialog", (question) => question.accept());
  await app.click("Programs", "Delete other = 2");
  await expect(app.button(/^other = 2/)).toHaveCount(0);
});

test("an earlier text can be had back", async ({ app, page }) => {
  await app.paste("kept = 1");
  await app.append("23");
  await page.reload();
  await expect(app.editor).toHaveText("kept = 123");
  await app.click("Programs", /^Until/);
  await expect(app.editor).toHaveText("kept = 1");
  await app.click("Programs", /^Until.*kept = 123/);
  await expect(app.editor).toHaveText("kept = 123");
});

test("undoing too far, or cutting and pasting back, loses nothing", async ({ app, page }) => {
  await app.paste("start = 1");
  await app.append("42");
  await app.editor.press("ControlOrMeta+z");
  await app.press("ControlOrMeta+z");
  await expect(app.editor).toContainText("return best");
  await app.click("Programs", /^start = 1/, "Programs", /^Until.*start = 142/);
  await app.practise("Basic blocks");
  await app.box("leaders").fill("1");
  await app.editor.click();
  for (const key of ["a", "x", "v"]) await app.press(`ControlOrMeta+${key}`);
  await expect(app.editor).toHaveText("start = 142");
  await expect(app.box("leaders")).toHaveValue("1");
  await app.click("Programs");
  await expect(page.getByText("Kept in this browser")).toBeHidden();
});

test("tabs that open one exercise share its answers, and keep their undo", async ({ app }) => {
  await app.click("Practise");
  const link = await app.shareLink();
  const [first, second] = [await app.otherTab(link), await app.otherTab(link)];
  await first.append("z = 1");
  await expect(second.editor).toContainText("z = 1");
  await second.box("use(B1)").fill("k len");
  await expect(first.box("use(B1)")).toHaveValue("k len");
  await first.editor.press("ControlOrMeta+z");
  await expect(second.editor).not.toContainText("z = 1");

  await first.append("z = 2");
  await first.expectStored("z = 2");
  const embedded = await app.otherTab(link.replace("#", "?embed#"));
  await expect(embedded.editor).not.toContainText("z = 2");
});

test("a program that is not stored says so whenever it is opened", async ({ app, page }) => {
  await app.paste("mine = 1");
  await app.expectStored("mine = 1");
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await app.append("0");
  await app.example("Nested loops");
  await app.click("Programs", /^mine = 10/);
  await expect(page.getByRole("alert")).toContainText("will not survive a reload");
});

test("what belongs to one program stays with it", async ({ app, page }) => {
  await app.paste("x = n + 1\nprint x");
  await app.set("Textbook", "Number from B1", true);
  await app.click("n", /^Not a variable/);
  await expect(app.row("B1").first()).toHaveText("∅");
  await app.paste("x = n + 1\nprint x\nprint 2");
  await expect(app.block("B1")).toContainText("print 2");
  await expect(app.row("B1").first()).toHaveText("∅");
  await app.paste("y = n");
  await expect(app.row("B1").first()).toHaveText("n");

  await app.topic("Run");
  await page.getByLabel("n =").fill("[oops");
  await expect(app.title).toHaveText("An input cannot be read");
  await app.paste("print 5");
  await expect(page.locator(".output pre")).toHaveText("5");
});

test("with no storage, a link takes nothing away", async ({ app, page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    });
  });
  await page.reload();
  await app.paste("mine = 1");
  await expect(page.getByRole("alert")).toContainText("will not survive a reload");
  await page.goto("#nonsense");
  await expect(page.getByRole("alert")).toContainText("damaged");
  await expect(app.editor).toHaveText("mine = 1");
  await page.goto(fragment('{"text":"theirs = 2","settings":{}}'));
  await app.click("Back to my draft");
  await expect(app.editor).toHaveText("mine = 1");
});

test("a link that cannot be opened says why", async ({ app, page }) => {
  await app.paste("mine = 1");
  const whole = fragment(JSON.stringify({ text: SUM_LOOP, settings: {} }));
  for (const [link, cause] of [
    [whole.slice(0, -3), "damaged"],
    ["#v99.abc", "newer tacflow"],
    [fragment('{"text":"x = 1","settings":{"grain":"atom"}}'), "damaged"],
    [fragment(JSON.stringify({ text: "x".repeat(9 << 20), settings: {} })), "limit of 8 MB"],
    ["#nonsense", "damaged"],
  ]) {
    await page.goto(link);
    await expect(page.getByRole("alert")).toContainText(cause);
    await expect(app.editor).toHaveText("mine = 1");
  }
});

test("a link that inflates to a gigabyte is refused", async ({ app, page }) => {
  await page.goto(fragment(Buffer.alloc(1 << 30)));
  await expect(page.getByRole("alert")).toContainText("limit of 8 MB");
  await expect(app.blocks).toHaveCount(6);
});

test("an edit that is not yet saved survives a change of address", async ({ app, page }) => {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await app.paste("mine = 1");
  await page.goto("#nonsense");
  await page.clock.resume();
  await expect(page.getByRole("alert")).toContainText("damaged");
  await expect(app.editor).toHaveText("mine = 1");
});
