// What users have stored must open for ever. A fixture is never changed, and never deleted.

import { gunzipSync } from "node:zlib";
import { App, expect, file, test } from "./app.js";

const LINK = file("www/tests/fixtures/link-v1.txt").trim();
const draftOf = (version) => JSON.parse(file(`www/tests/fixtures/draft-v${version}.json`));

const workIn = (link) => JSON.parse(gunzipSync(Buffer.from(link.split(/#v\d+\./)[1], "base64url")));

async function expectWhole(app) {
  await expect(app.editor).toContainText("größer");
  await expect(app.page.getByRole("slider", { name: "Timeline" })).toHaveAttribute(
    "aria-valuenow",
    "3",
  );
  // A link's list of attempts was always empty, and `blockRule` showed nothing.
  const { attempts: _, blockRule: __, ...settings } = workIn(LINK).settings;
  expect(workIn(await app.shareLink())).toMatchObject({ text: workIn(LINK).text, settings });
}

test("a link of version 1 opens whole", async ({ app }) => {
  await expectWhole(await app.open(LINK));
});

for (const version of [1, 2]) {
  test(`a draft of version ${version} opens whole`, async ({ app, context }) => {
    await app.page.evaluate((draft) => {
      localStorage.clear();
      Object.assign(localStorage, draft);
    }, draftOf(version));
    await app.page.close();
    const later = await new App(await context.newPage()).open();
    await later.page.reload();
    await expectWhole(later);
    await later.practise("Basic blocks");
    await expect(later.box("leaders")).toHaveValue("1 2");
  });
}

test("version 2 keeps its names, earlier texts and copies of links", async ({ app, context }) => {
  await app.page.evaluate((draft) => Object.assign(localStorage, draft), draftOf(2));
  const later = await new App(await context.newPage()).open(LINK);
  await expect(later.editor).toContainText("print total");
  await later.click("Programs", /^Week 4/, "Programs", /^Until/);
  await expect(later.editor).toHaveText("total = 0");
});

test("the edits that version 1 kept for a link's tab are kept", async ({ app, page }) => {
  const edits = { "tacflow.link": LINK, "tacflow.v1.text": "edited = 1" };
  await page.evaluate((stored) => Object.assign(sessionStorage, stored), edits);
  await page.goto(`?${LINK}`);
  await expect(app.editor).toHaveText("edited = 1");
  await app.click("Show the original");
  await expectWhole(app);
});

test("a draft that is past a limit does not lock its owner out", async ({ app, page }) => {
  await page.evaluate(() => localStorage.setItem("tacflow.v1.text", "x = 1\n".repeat(260_000)));
  await page.goto("?");
  await expect(app.problems).toContainText("250,000 statements");
  await app.paste("x = 1");
  await expect(app.blocks).toHaveCount(1);
});
