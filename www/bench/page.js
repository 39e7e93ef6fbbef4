/** The built page, in Chromium. */

import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { figure, percentile, report } from "./measure.js";
import { workload } from "./workload.js";

const FRAME_MS = 1000 / 60;
const INPUTS = 100;

/**
 * In the page: times each input until it has been handled, and until the worker's last answer to it
 * has been painted. The wait for the display's next frame is left out, since no work is done in it.
 */
function watchInputs() {
  const afterTask = (done) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = done;
    port2.postMessage(0);
  };
  const untilPainted = (start, done) => {
    const worked = performance.now() - start;
    requestAnimationFrame(() => {
      const frame = performance.now();
      afterTask(() => done(worked + performance.now() - frame));
    });
  };
  let onAnswer;
  let asked = 0;
  window.Worker = class extends Worker {
    // Listening only now puts this listener after the page's own, and after the redrawing.
    postMessage(question) {
      asked++;
      this.addEventListener("message", () => onAnswer?.(), { once: true });
      super.postMessage(question);
    }
  };
  let pressed;
  const onInput = ({ timeStamp }) => {
    pressed = timeStamp;
    window.answered = new Promise((done) => {
      let answers = asked;
      onAnswer = () => {
        const answer = ++answers;
        untilPainted(timeStamp, (taken) => answer === asked && done(taken));
      };
    });
  };
  for (const type of ["keydown", "pointermove"]) addEventListener(type, onInput, true);
  addEventListener("input", () => {
    window.handled = new Promise((done) => untilPainted(pressed, done));
  });
}

/** The 95th percentiles of those two times, for inputs that `give` makes from their number. */
async function measure(page, give) {
  const times = [];
  for (let count = 0; count < INPUTS; count++) {
    await give(count);
    times.push(await page.evaluate(() => Promise.all([window.handled, window.answered])));
    await page.waitForTimeout(60);
  }
  const slow = (which) =>
    percentile(
      times.map((pair) => pair[which]),
      0.95,
    );
  return { handled: slow(0), answered: slow(1) };
}

function show(what, taken, limit) {
  report(what, `${figure(taken)} ms`, `${figure(limit)} ms`, taken <= limit);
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

/** A program of the size of a homework, stepped through and back. */
async function firstExample(page, url) {
  await page.addInitScript(watchInputs);
  await page.goto(url, { waitUntil: "networkidle" });
  const key = (count) => (count % 40 < 20 ? "ArrowLeft" : "ArrowRight");
  const { answered } = await measure(page, (count) => page.keyboard.press(key(count)));
  show("A step, the first example (9 statements)", answered, FRAME_MS);
  await page.close();
}

async function typingAndStepping(page, url, statements, most) {
  await page.addInitScript(watchInputs);
  await page.addInitScript(
    (text) => localStorage.setItem("tacflow.v1.text", text),
    workload(statements),
  );
  await page.goto(url, { waitUntil: "networkidle" });
  await page.locator(".block").first().waitFor();
  const size = `${statements.toLocaleString("en")} statements`;

  await page.locator(".cm-line").first().click();
  const { handled, answered } = await measure(page, (count) =>
    page.keyboard.press(count % 2 ? "Backspace" : "7"),
  );
  if (most) show(`Keystroke to new graph, ${size}`, answered, most);
  else
    show(
      `Keystroke to new text (the graph follows in ${figure(answered)} ms), ${size}`,
      handled,
      FRAME_MS,
    );
  await page.keyboard.press("Escape");
  show(
    `A step, ${size}`,
    (await measure(page, () => page.keyboard.press("ArrowLeft"))).answered,
    FRAME_MS,
  );

  // Each move of the pointer lands far from the last, so nothing in view stays.
  const { x, y, width, height } = await page
    .getByRole("slider", { name: "Timeline" })
    .boundingBox();
  const drag = (count) =>
    page.mouse.move(x + width * (0.05 + ((0.37 * count) % 0.9)), y + height / 2);
  await drag(-0.1);
  await page.mouse.down();
  show(`A scrub, ${size}`, (await measure(page, drag)).answered, FRAME_MS);
  await page.close();
}

export async function inBrowser() {
  const server = await preview({ preview: { host: "127.0.0.1" }, logLevel: "silent" });
  const [url] = server.resolvedUrls.local;
  const browser = await chromium.launch({ executablePath: process.env.TACFLOW_CHROMIUM });
  const tab = () => browser.newPage({ viewport: { width: 1440, height: 900 } });
  await firstLoad(await tab(), url);
  await firstExample(await tab(), url);
  for (const [statements, most] of [[200, FRAME_MS], [2000, 100], [20_000]])
    await typingAndStepping(await tab(), url, statements, most);
  await browser.close();
  await server.close();
}
