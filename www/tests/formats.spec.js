// What users have stored must open for ever. A fixture is never changed, and never deleted.

import { gunzipSync } from "node:zlib";
import { App, expect, file, test } from "./app.js";

const LINK = file("www/tests/fixtures/link-v1.txt").trim();
const DRAFT = JSON.parse(file("www/tests/fixtures/draft-v1.json"));

const workIn = (link) => JSON.parse(gunzipSync(Buffer.from(link.split(/#v\d+\./)[1], "base64url")));

async function expectWhole(app) {
  await expect(app.editor).toContainText("größer");
  await expect(app.page.getByRole("slider", { name: "Timeline" })).toHaveAttribute(
    "aria-valuenow",
    "3",
  );
  expect(workIn(await app.shareLink())).toMatchObject(workIn(LINK));
}

test("a link of version 1 opens whole", async ({ app }) => {
  await expectWhole(await app.open(LINK));
});

test("a draft of version 1 opens whole", async ({ app, context }) => {
  await app.page.evaluate((draft) => Object.assign(localStorage, draft), DRAFT);
  await app.page.close();
  const later = await new App(await context.newPage()).open();
  await expectWhole(later);
  await later.click("Practice");
  await expect(later.page.getByRole("textbox", { name: "leaders" })).toHaveValue("1 2");
});

test("a draft that is past a limit does not lock its owner out", async ({ app, page }) => {
  await page.evaluate(() => localStorage.setItem("tacflow.v1.text", "x = 1\n".repeat(260_000)));
  await page.reload();
  await expect(app.problems).toContainText("250,000 statements");
  await app.paste("x = 1");
  await expect(app.blocks).toHaveCount(1);
});
