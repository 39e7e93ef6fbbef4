/** The command and the native library. */

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { figure, median, path, report, reportSpeedUp } from "./measure.js";
import { structuredWorkload, workload } from "./workload.js";

const TACFLOW = path("target/release/tacflow");

function saved(statements) {
  const file = path(`target/bench/${statements}.tac`);
  writeFileSync(file, workload(statements));
  return file;
}

const time = (...command) => median(() => execFileSync(TACFLOW, command, { stdio: "ignore" }), 9);

/** Peak resident memory, by GNU time. */
function megabytes(...command) {
  const options = { stdio: ["ignore", "ignore", "pipe"] };
  return Number(spawnSync("time", ["-f", "%M", TACFLOW, ...command], options).stderr) / 1024;
}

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
  const [small, large] = [saved(20_000), saved(200_000)];
  const [short, long] = [time("liveness", small), time("liveness", large)];
  const [light, heavy] = [megabytes("liveness", small), megabytes("liveness", large)];
  const growth = (from, to, unit) =>
    `${figure(to)} ${unit} against ${figure(from)} ${unit}: ${figure(to / from)}×`;
  const what = "`liveness`, 200,000 statements against 20,000";
  report(`${what}, time`, growth(short, long, "ms"), "at most 12×", long <= 12 * short);
  report(
    `${what}, memory`,
    growth(light, heavy, "MB"),
    "at most 12×, under 300 MB",
    heavy <= 12 * light && heavy < 300,
  );
  const inC = path("target/bench/20000.c");
  writeFileSync(inC, structuredWorkload(20_000));
  const ofC = time("liveness", inC);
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

export function python() {
  const options = { env: { ...process.env, PYTHONPATH: path("target/bench/python") } };
  const { file, milliseconds } = JSON.parse(
    execFileSync("python3", [path("www/bench/peer.py")], options),
  );
  const [ours, parsing] = cargoBench("python", readFileSync(file));
  const what = `All the graphs of Python's \`_pydecimal.py\`, of which Ruff's parser takes ${figure(parsing)} ms`;
  reportSpeedUp(what, ours, "PythonTA", milliseconds, 50);
}
