/** The built page, in Chromium. */

import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { figure, percentile, report } from "./measure.js";
import { workload } from "./workload.js";

const FRAME_MS = 1000 / 60;
const KEYS = 60;

/** In the page: times each key until it is handled, and until the worker's last answer is laid out. */
function watchKeys() {
  const laidOut = (start, done) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      document.body.getBoundingClientRect();
      done(performance.now() - start);
    };
    port2.postMessage(0);
  };
  let onAnswer;
  let isBusy = false;
  window.Worker = class extends Worker {
    constructor(...details) {
      super(...details);
      this.addEventListener("message", () => {
        isBusy = false;
        onAnswer?.();
      });
    }

    postMessage(question) {
      isBusy = true;
      super.postMessage(question);
    }
  };
  const onKey = ({ timeStamp }) => {
    window.timing = Promise.all([
      new Promise((done) => laidOut(timeStamp, done)),
      new Promise((done) => {
        onAnswer = () => laidOut(timeStamp, (taken) => isBusy || done(taken));
      }),
    ]);
  };
  addEventListener("keydown", onKey, true);
}

/** The 95th percentiles of those two times. */
async function press(page, keys) {
  const times = [];
  for (let count = 0; count < KEYS; count++) {
    await page.keyboard.press(keys[count % keys.length]);
    times.push(await page.evaluate(() => window.timing));
    await page.waitForTimeout(60);
  }
  return [0, 1].map((which) =>
    percentile(
      times.map((pair) => pair[which]),
      0.95,
    ),
  );
}

async function firstLoad(page, url) {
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
}

async function typingAndStepping(page, url, statements, most) {
  await page.addInitScript(watchKeys);
  await page.addInitScript(
    (text) => localStorage.setItem("tacflow.v1.text", text),
    workload(statements),
  );
  await page.goto(url, { waitUntil: "networkidle" });
  await page.locator(".block").first().waitFor();
  const size = `${statements.toLocaleString("en")} statements`;
  const show = (what, taken, limit) =>
    report(`${what}, ${size}`, `${figure(taken)} ms`, `${figure(limit)} ms`, taken <= limit);

  await page.locator(".cm-line").first().click();
  const [handled, answered] = await press(page, ["7", "Backspace"]);
  if (most) show("Keystroke to new graph", answered, most);
  else show(`Keystroke handled (the graph follows in ${figure(answered)} ms)`, handled, FRAME_MS);
  await page.keyboard.press("Escape");
  show("A step", (await press(page, ["ArrowLeft"]))[1], FRAME_MS);
  show("A jump between start and answer", (await press(page, ["Home", "End"]))[1], FRAME_MS);
}

export async function inBrowser() {
  const server = await preview({ preview: { host: "127.0.0.1" }, logLevel: "silent" });
  const [url] = server.resolvedUrls.local;
  const browser = await chromium.launch({ executablePath: process.env.TACFLOW_CHROMIUM });
  const tab = () => browser.newPage({ viewport: { width: 1440, height: 900 } });
  await firstLoad(await tab(), url);
  for (const [statements, most] of [[200, FRAME_MS], [2000, 100], [20_000]])
    await typingAndStepping(await tab(), url, statements, most);
  await browser.close();
  await server.close();
}
