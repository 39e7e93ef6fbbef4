// The worst shapes of input, in the wasm, whose stack and memory are smaller than the command's.

import { expect, test } from "@playwright/test";

import { Session } from "../../dist/pkg/tacflow.js";
import { TOPICS } from "./app.js";

const lines = (count, line) => Array.from({ length: count }, (_, nth) => `${line(nth)}\n`).join("");

const SHAPES = {
  "a hundred thousand labels": `${lines(100_000, (n) => `L${n}: x = 1`)}return y`,
  "backward jumps": `goto L20000\nL0: return x\n${lines(20_000, (n) => `L${n + 1}: goto L${n}`)}`,
  "thousands of live variables":
    lines(3000, (n) => `v${n} = ${n}`) + lines(3000, (n) => `print v${n}`),
  "loops five thousand deep":
    lines(5000, (n) => `L${n}: i = i + 1`) + lines(5000, (n) => `if i goto L${4999 - n}`),
  "every block jumping to one label": `${lines(20_000, () => "if c goto end")}end: return r`,
  "an expression at the limit of nesting": `x = ${"(a + ".repeat(195)}1${")".repeat(195)}\nreturn x`,
  "structured code at the limit of nesting": `${"while (a) {".repeat(95)}a--;${"}".repeat(95)}`,
  "structured code in long chains": `x = a${" + b".repeat(5000)};\n${lines(3000, (n) => `if (x == ${n}) x = 1; else`)}x = 2;`,
  "Python at the limit of nesting": `def f(a):\n${lines(95, (n) => `${" ".repeat(n + 1)}while a:`)}${" ".repeat(96)}a = ${"(".repeat(45)}1${")".repeat(45)}`,
  "Python with thousands of handlers": `def f(a):\n${lines(2000, () => " try:\n  a = g(a)\n except E:\n  pass")}`,
  "Bril with thousands of blocks": `@main(c: bool) {\n${lines(10_000, (n) => `.l${n}:\n br c .l${n + 1} .l0;`)}.l10000:\n}`,
  "a dump from GCC": `int f (int a)\n{\n${lines(10_000, (n) => `  <bb ${n + 2}> :\n  a_${n + 2} = a_${n + 1} + 1;\n`)}}`,
  "a graph with no code": lines(20_000, (n) => `B${n} -> B${n + 1}, B0`),
  "an interference graph": lines(200, (n) => lines(n, (m) => `v${n} -- v${m}`)),
};

for (const [name, text] of Object.entries(SHAPES))
  test(`every topic shows ${name}, or says why it cannot`, () => {
    test.slow();
    const session = new Session();
    expect(JSON.parse(session.edit(text, {})).summary).toBeTruthy();
    for (const { name: topic } of TOPICS) {
      const request = {
        syllabus: { topic },
        position: { step: 7, part: 0 },
        viewport: { x: -500, y: 0, width: 1500, height: 1000 },
        rows: { start: 0, end: 24 },
      };
      const respond = () => JSON.parse(session.respond(request));
      let response = respond();
      for (; response.ask; response = respond()) session.place(response.ask, "");
      expect(response.screen.lesson ?? response.screen.unavailable, topic).toBeTruthy();
    }
    session.free();
  });
