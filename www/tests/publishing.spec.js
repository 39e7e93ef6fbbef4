// The site on a server of the test's own, which can be stopped and given another release.

import { createHash } from "node:crypto";
import { cpSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { test } from "@playwright/test";
import { preview } from "vite";

import { App, expect } from "./app.js";

const dist = (path) => new URL(`../../dist/${path}`, import.meta.url);
const hash = (text) => createHash("sha256").update(text).digest("base64");

test.use({ serviceWorkers: "allow" });

/** Writes the site as a release in which every file has another name, and the page this title. */
function release(folder, title) {
  rmSync(folder, { recursive: true, force: true });
  cpSync(dist("site/assets"), `${folder}/${title}`, { recursive: true });
  const [page, worker] = ["index.html", "service-worker.js"].map((name) =>
    readFileSync(dist(`site/${name}`), "utf8"),
  );
  const moved = (text) => text.replaceAll("assets/", `${title}/`);
  const own = moved(page).replace(/<title>.*</, `<title>${title}<`);
  writeFileSync(`${folder}/index.html`, own);
  writeFileSync(`${folder}/service-worker.js`, moved(worker).replaceAll(hash(page), hash(own)));
}

const serve = (outDir, port = 0) =>
  preview({
    configFile: false,
    appType: "mpa",
    base: "/course/",
    build: { outDir },
    preview: { host: "127.0.0.1", port, strictPort: true },
  });

async function visit(context, url) {
  const app = await new App(await context.newPage()).open(url);
  await app.page.waitForFunction(() => navigator.serviceWorker.controller);
  return app;
}

async function expectAllToWork(app, title) {
  await expect(app.page).toHaveTitle(new RegExp(title));
  await app.topic("Dominators");
  await expect(app.page.locator(".figure")).toContainText("B1");
  await app.paste(`def f(a):\n${"    a = a + 1\n".repeat(200)}    return a`);
  await expect(app.button("Read as Python")).toBeVisible();
  await app.click("Help", "Notations");
  await expect(app.page.getByRole("heading", { name: "Globals" })).toBeAttached();
  await app.page.evaluate(() => localStorage.clear());
}

test("after one visit the site works offline", async ({ context }, { outputDir }) => {
  release(outputDir, "first");
  const server = await serve(outputDir);
  const [url] = server.resolvedUrls.local;
  await (await visit(context, url)).page.close();
  await server.close();
  await expectAllToWork(await visit(context, url), "first");
});

test("a new release shows at once, while a tab of the old one keeps its own files", async ({
  context,
}, { outputDir }) => {
  release(outputDir, "first");
  const server = await serve(outputDir);
  const [url] = server.resolvedUrls.local;
  const old = await visit(context, url);
  release(outputDir, "second");
  const { page } = await visit(context, url);
  await expect(page).toHaveTitle("second");
  const isKept = async () => !!(await navigator.serviceWorker.ready).waiting;
  await expect.poll(() => page.evaluate(isKept)).toBe(true);
  await expectAllToWork(old, "first");

  await Promise.all([page.close(), old.page.close(), server.close()]);
  await expect(async () => {
    const later = await visit(context, url);
    const title = await later.page.title();
    await later.page.close();
    expect(title).toBe("second");
  }).toPass();
});

test("a browser that is too old is told so", async ({ page, baseURL }) => {
  const message = page.getByText("This browser is too old");
  await new App(page).open();
  await expect(message).toBeHidden();
  const body = readFileSync(dist("site/index.html"), "utf8").replace("subgrid", "unheard-of");
  const older = await (
    await page.context().browser().newContext({ serviceWorkers: "block" })
  ).newPage();
  await older.route(baseURL, (route) => route.fulfill({ body, contentType: "text/html" }));
  await older.goto(baseURL);
  await expect(older.getByText("This browser is too old")).toBeVisible();
  await expect(older.getByRole("banner")).toBeHidden();
});

test("the single file is under 5 MB", () => {
  expect(statSync(dist("tacflow.html")).size).toBeLessThan(5_000_000);
});
