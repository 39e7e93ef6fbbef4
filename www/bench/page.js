/** The built page, in Chromium. */

import { statSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { measure, watchInputs } from "./inputs.js";
import { figure, path, report } from "./measure.js";
import { openWorkload } from "./workload.js";

const FRAME_MS = 1000 / 60;

function show(what, { answered, split }, limit = FRAME_MS) {
  report(what, `${figure(answered)} ms (${split})`, `${figure(limit)} ms`, answered <= limit);
}

async function weight(page, url) {
  const bodies = [];
  page.on(
    "response",
    (response) => response.url().startsWith("http") && bodies.push(response.body()),
  );
  await page.goto(url, { waitUntil: "networkidle" });
  const kB = (await Promise.all(bodies)).reduce(
    (sum, body) => sum + gzipSync(body, { level: 9 }).length / 1000,
    0,
  );
  report("First load, gzipped", `${figure(kB)} kB`, "450 kB", kB <= 450);
  const MB = statSync(path("dist/tacflow.html")).size / 1e6;
  report("The single file", `${figure(MB)} MB`, "5 MB", MB < 5);
}

async function open(page, url, text) {
  await page.addInitScript(watchInputs);
  if (text) await page.addInitScript((own) => localStorage.setItem("tacflow.v1.text", own), text);
  await page.goto(url, { waitUntil: "networkidle" });
  await page.locator(".block").first().waitFor();
}

async function settled(page) {
  await page.waitForTimeout(1000);
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
}

const back = (page) => measure(page, () => page.keyboard.press("ArrowLeft"));

/** Twenty steps back, and then twenty on. */
const toAndFro = (page) =>
  measure(page, (count) => page.keyboard.press(count % 40 < 20 ? "ArrowLeft" : "ArrowRight"));

/** Each move of the pointer lands far from the last, so nothing in view stays. */
async function scrub(page) {
  const { x, y, width, height } = await page
    .getByRole("slider", { name: "Timeline" })
    .boundingBox();
  const drag = (count) =>
    page.mouse.move(x + width * (0.05 + ((0.37 * count) % 0.9)), y + height / 2);
  await drag(-0.1);
  await page.mouse.down();
  await settled(page);
  const times = await measure(page, drag);
  await page.mouse.up();
  return times;
}

/** A program of the size of a homework. */
async function firstExample(page, url) {
  await open(page, url);
  show("An empty frame", await measure(page, () => page.keyboard.press("Shift")));
  show("A step, the first example", await toAndFro(page));
}

async function longProgram(page, url, statements, most) {
  await open(page, url, openWorkload(statements));
  const size = `${statements.toLocaleString("en")} statements`;

  await page.locator(".cm-line").first().click();
  const typed = await measure(page, (count) => page.keyboard.press(count % 2 ? "Backspace" : "7"));
  if (most) show(`Keystroke to new graph, ${size}`, typed, most);
  else
    show(`Keystroke to new text (the graph follows in ${figure(typed.answered)} ms), ${size}`, {
      ...typed,
      answered: typed.handled,
    });
  await page.keyboard.press("Escape");
  show(`A step, ${size}`, await back(page));
  show(`A scrub, ${size}`, await scrub(page));

  await page.evaluate(() => location.assign("#topic=licm"));
  await settled(page);
  show(`A step of a rewrite, ${size}`, await toAndFro(page));
  show(`A scrub of a rewrite, ${size}`, await scrub(page));
}

async function endlessLoop(page, url) {
  await open(page, `${url}#topic=run`, "i = 0\nL: i = i + 1\ngoto L");
  const goOn = page.getByRole("button", { name: "Go on, ten times as far" });
  await goOn.click();
  await page.getByText("step limit of 1000000").waitFor();
  await goOn.focus();
  await page.keyboard.press("Enter");
  const taken = await page.evaluate(() => window.answered);
  report("Going on to 10 million steps of a run", `${figure(taken)} ms`, "1 s", taken <= 1000);
  show("A step back from there", await back(page));
}

export async function inBrowser() {
  const server = await preview({ preview: { host: "127.0.0.1" }, logLevel: "silent" });
  const [url] = server.resolvedUrls.local;
  const browser = await chromium.launch({ executablePath: process.env.TACFLOW_CHROMIUM });
  const viewport = { width: 1440, height: 900 };
  for (const [benchmark, ...given] of [
    [weight],
    [firstExample],
    [longProgram, 200, FRAME_MS],
    [longProgram, 20_000],
    [endlessLoop],
  ]) {
    const page = await browser.newPage({ viewport, serviceWorkers: "block" });
    await benchmark(page, url, ...given);
    await page.close();
  }
  await browser.close();
  await server.close();
}
