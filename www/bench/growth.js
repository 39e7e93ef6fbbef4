/** Every command, on an input and on one ten times its size. */

import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { figure, path, percentile, report, saved, TACFLOW } from "./measure.js";
import { openWorkload } from "./workload.js";

const MOST = 12;

const lines = (count, line) => Array.from({ length: count }, (_, nth) => `${line(nth)}\n`).join("");

const ANALYSES = "reaching available busy copies assigned faint constants signs parity intervals";

/** Each shape, with its program of so many statements and the commands that are run on that. */
const SHAPES = [
  [
    "",
    openWorkload,
    [
      ..."analyze liveness cfg structure paths lower ssa optimize dag".split(" "),
      ...ANALYSES.split(" ").map((name) => `dataflow --analysis ${name}`),
      "registers -k 8",
      "allocate -k 8",
      "allocate -k 8 --method linear-scan",
    ],
  ],
  [
    ", of functions with four statements",
    (count) =>
      lines(count / 4, (n) => `func f${n}(a) {\nb = a\nif b goto L\nb = 2\nL: return b\n}`),
    ["ssa"],
  ],
  [
    ", of `x = x + 1`",
    (count) => `x = 0\n${lines(count, () => "x = x + 1")}`,
    ["dataflow --analysis reaching", "run", "compare FILE"],
  ],
  [
    ", of `x = x + 1`, `x = x + 2` and so on",
    (count) => lines(count, (n) => `x = x + ${n + 1}`),
    ["dataflow --analysis available"],
  ],
  [
    ", of a chain of dead stores",
    (count) => `${lines(count, (n) => `t${n + 1} = t${n}`)}return a`,
    ["registers -k 8"],
  ],
];

/** The median of three runs, or one that takes 5 s: milliseconds, peak megabytes, bytes of output, and the limit that stopped it. */
function cost(command, file) {
  const output = path("target/bench/output");
  const script = `command time -f %M "$0" ${command.replace("FILE", '"$1"')} "$1" > "$2"`;
  const run = () => {
    const start = performance.now();
    const { stderr } = spawnSync("bash", ["-c", script, TACFLOW, file, output], {
      encoding: "utf8",
    });
    const [time, memory] = [performance.now() - start, stderr.trim().split("\n").at(-1) / 1024];
    return {
      time,
      memory,
      size: statSync(output).size,
      limit: /limit of [^;\n]*/.exec(stderr)?.[0],
    };
  };
  const first = run();
  const runs = first.time < 5000 ? [first, run(), run()] : [first];
  return {
    ...runs[0],
    time: percentile(
      runs.map(({ time }) => time),
      0.5,
    ),
  };
}

export function growth() {
  for (const [shape, program, commands] of SHAPES) {
    const files = [20_000, 200_000].map((count) => saved(`${count}.tac`, program(count)));
    for (const command of commands) {
      const what = `\`${command.replace(" FILE", "")}\`${shape}`;
      const [small, large] = files.map((file) => cost(command, file));
      const [time, memory, size] = ["time", "memory", "size"].map((key) => large[key] / small[key]);
      if (large.limit) {
        report(
          what,
          `Refused in ${figure(large.time)} ms, at the ${large.limit}`,
          "an answer",
          false,
        );
        continue;
      }
      const measured = `${figure(large.time)} ms, ${figure(time)}×; ${figure(large.memory)} MB, ${figure(memory)}×`;
      const [most, target] =
        size > MOST ? [size, `its output's ${figure(size)}×`] : [MOST, `${MOST}×`];
      report(what, measured, target, Math.max(time, memory) <= most);
    }
  }
}
