/** The command and the native library. */

import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { figure, median, path, report, reportSpeedUp, saved, TACFLOW } from "./measure.js";
import { openWorkload, structuredWorkload, workload } from "./workload.js";

const savedOpen = (statements) => saved(`${statements}.tac`, openWorkload(statements));

const time = (...command) => median(() => execFileSync(TACFLOW, command, { stdio: "ignore" }), 9);

const growth = (from, to, unit) =>
  `${figure(to)} ${unit} against ${figure(from)} ${unit}: ${figure(to / from)}×`;

/** The milliseconds that one of `benches/` prints for `input`. */
function cargoBench(name, input) {
  const options = { cwd: path(""), input, encoding: "utf8" };
  return execFileSync("cargo", ["bench", "--quiet", "--bench", name], options)
    .split(" ")
    .map(Number);
}

export function dominators() {
  const [ours, theirs] = cargoBench("dominators", workload(20_000));
  reportSpeedUp("Immediate dominators, 20,000 statements", ours, "`petgraph`", theirs, 1);
}

export function commands() {
  const small = savedOpen(20_000);
  const short = time("liveness", small);
  const ofC = time("liveness", saved("20000.c", structuredWorkload(20_000)));
  report(
    "`liveness`, 20,000 lines of C against as many of three-address code",
    growth(short, ofC, "ms"),
    "at most 2×",
    ofC <= 2 * short,
  );
  for (const [command, most] of [
    ["structure", 3],
    ["ssa --form pruned", 10],
  ]) {
    const taken = time(...command.split(" "), small);
    report(
      `\`${command}\` against \`liveness\`, 20,000 statements`,
      growth(short, taken, "ms"),
      `at most ${most}×`,
      taken <= most * short,
    );
  }
}

export function analyses() {
  const file = savedOpen(20_000);
  const live = time("liveness", file);
  const output = (...command) => execFileSync(TACFLOW, command, { maxBuffer: 2 ** 30 }).length;
  const usual = output("liveness", file);
  for (const name of "reaching available copies assigned faint constants signs parity intervals".split(
    " ",
  )) {
    const command = ["dataflow", "--analysis", name, file];
    const [taken, times] = [time(...command), output(...command) / usual];
    report(
      `\`${name}\` against \`liveness\`, 20,000 statements, with ${figure(times)}× its output`,
      growth(live, taken, "ms"),
      "at most 10×",
      taken <= 10 * live,
    );
  }
}

export function classes() {
  const [few, many] = [50, 500].map((students) => {
    const names = Array.from({ length: students }, (_, nth) => `s${nth}\n`);
    const [roster, folder] = [saved("roster.txt", names.join("")), path("target/bench/class")];
    rmSync(folder, { recursive: true, force: true });
    const topics = "liveness,dominators,cse";
    return [
      time("assign", roster, "--topics", topics, "--out", folder),
      time("check", folder, `${folder}/keys`),
    ];
  });
  for (const [nth, name] of ["`assign`", "`check`"].entries())
    report(
      `${name} with three topics, 500 students against 50`,
      growth(few[nth], many[nth], "ms"),
      "at most 12×",
      many[nth] <= 12 * few[nth],
    );
}

export function rewriting() {
  const [small, large] = [2000, 20_000].map(savedOpen);
  const live = time("liveness", large);
  for (const [name, command] of [
    ["The default passes", "optimize"],
    ["Colouring with k = 8", "allocate -k 8"],
    ["Linear scan with k = 8", "allocate -k 8 --method linear-scan"],
  ]) {
    const [short, long] = [small, large].map((file) => time(...command.split(" "), file));
    const what = `${name}, 20,000 statements`;
    report(
      `${what}, against \`liveness\``,
      growth(live, long, "ms"),
      "at most 30×",
      long <= 30 * live,
    );
    report(`${what} against 2,000`, growth(short, long, "ms"), "at most 15×", long <= 15 * short);
  }
}

export function operations() {
  const folder = process.env.TACFLOW_OUTSIDE;
  if (!folder) return;
  const counts = Object.entries(JSON.parse(readFileSync(`${folder}/bril/operations.json`)));
  const shares = counts.map(([name, { before, after }]) => {
    const file = `${folder}/bril/${name}`;
    const given =
      readFileSync(file, "utf8")
        .match(/ARGS:(.*)/)?.[1]
        .match(/\S+/g) ?? [];
    const input = execFileSync(TACFLOW, ["optimize", file]);
    const run = execFileSync(TACFLOW, ["run", "--format", "json", "-", "--", ...given], { input });
    return [JSON.parse(run).operations / before, after / before];
  });
  const mean = (side) =>
    Math.exp(shares.reduce((sum, each) => sum + Math.log(each[side]), 0) / shares.length);
  report(
    `Operations left by the default passes, geometric mean of ${shares.length} Bril benchmarks`,
    `${figure(100 * mean(0))}%; Bril's own passes ${figure(100 * mean(1))}%`,
    "no more on any",
    shares.every(([ours, theirs]) => ours <= theirs),
  );
}

export function python() {
  const file = execFileSync("python3", [
    "-c",
    "import _pydecimal; print(_pydecimal.__file__, end='')",
  ]);
  const [ours, parsing] = cargoBench("python", readFileSync(file));
  const what = "All the graphs of Python's `_pydecimal.py`, against Ruff's parser alone";
  report(what, growth(parsing, ours, "ms"), "at most 2×", ours <= 2 * parsing);
}

export function interpreter() {
  const trips = 10_000_000;
  const loop = `i = 0\ns = 0\nL: s = s + i\ni = i + 1\nif i < ${trips} goto L\nprint s`;
  // In a function, where Python's variables are at their fastest.
  const peer = `def f():\n i = s = 0\n while i < ${trips}:\n  s = s + i\n  i = i + 1\n print(s)\nf()`;
  const theirs = median(() => execFileSync("python3", ["-c", peer]), 9);
  const ours = time("run", saved("loop.tac", loop));
  reportSpeedUp("A counting loop of 10 million trips", ours, "CPython", theirs, 1);
}
