/** Times how long the page takes over an input, and says where the time goes. */

import { figure, percentile } from "./measure.js";

const INPUTS = 100;

/**
 * In the page: times each input until it has been handled, and until the worker's last answer to it
 * has been painted. The wait for the display's next frame is left out, since no work is done in it.
 */
export function watchInputs() {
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
  window.inWorker = 0;
  window.Worker = class extends Worker {
    // Listening only now puts this listener after the page's own, and after the redrawing.
    postMessage(question) {
      const sent = performance.now();
      asked++;
      const listener = ({ timeStamp }) => {
        window.inWorker += timeStamp - sent;
        onAnswer?.();
      };
      this.addEventListener("message", listener, { once: true });
      super.postMessage(question);
    }
  };
  let pressed;
  const onInput = (event) => {
    // The browser keeps a move of the pointer until the next frame, which is idle time too.
    const { key } = event;
    const timeStamp = key ? event.timeStamp : performance.now();
    pressed = timeStamp;
    window.answered = new Promise((done) => {
      const before = asked;
      let answers = asked;
      onAnswer = () => {
        const answer = ++answers;
        untilPainted(timeStamp, (taken) => answer === asked && done(taken));
      };
      // An input that leads nowhere, as a step past the end does, is not counted.
      setTimeout(() => asked === before && done(null), 300);
      // This key does nothing.
      if (key === "Shift") untilPainted(timeStamp, done);
    });
  };
  for (const type of ["keydown", "pointermove"]) addEventListener(type, onInput, true);
  addEventListener("input", () => {
    window.handled = new Promise((done) => untilPainted(pressed, done));
  });
}

/** The milliseconds that have gone on each kind of work so far. */
async function spent(page, devtools) {
  const { metrics } = await devtools.send("Performance.getMetrics");
  const of = (name) => 1000 * metrics.find((each) => each.name === `${name}Duration`).value;
  return {
    worker: await page.evaluate(() => window.inWorker),
    script: of("Script"),
    layout: of("RecalcStyle") + of("Layout"),
    paint: of("TaskOther"),
  };
}

/**
 * For inputs that `give` makes from their number: the 95th percentiles of those two times, and the
 * mean of each kind of work, in words.
 */
export async function measure(page, give) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable");
  const [before, times] = [await spent(page, devtools), []];
  for (let count = 0; count < INPUTS; count++) {
    await give(count);
    const pair = await page.evaluate(() => Promise.all([window.handled, window.answered]));
    if (pair[1] !== null) times.push(pair);
    await page.waitForTimeout(60);
  }
  const parts = Object.entries(await spent(page, devtools)).map(
    ([kind, after]) => `${kind} ${figure((after - before[kind]) / times.length, 2)}`,
  );
  const [handled, answered] = [0, 1].map((which) =>
    percentile(
      times.map((pair) => pair[which]),
      0.95,
    ),
  );
  return { handled, answered, split: parts.join(", ") };
}
