import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const path = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));

export const TACFLOW = path("target/release/tacflow");

/** Writes a text to a file, and returns where that is. */
export function saved(name, text) {
  const file = path(`target/bench/${name}`);
  writeFileSync(file, text);
  return file;
}

export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

/** The median milliseconds of `work`, after one run to warm up. */
export function median(work, runs = 15) {
  work();
  const time = () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  };
  return percentile(Array.from({ length: runs }, time), 0.5);
}

export const figure = (value, digits = 3) => Number(value.toPrecision(digits)).toLocaleString("en");

export function report(what, measured, target, isMet) {
  console.log(`| ${what} | ${measured} | ${target} | ${isMet ? "met" : "**missed**"} |`);
}

export function reportSpeedUp(what, ours, peer, theirs, target) {
  const measured = `${figure(ours)} ms; ${peer} ${figure(theirs)} ms: ${figure(theirs / ours)}× as fast`;
  report(what, measured, `${target}×`, theirs / ours >= target);
}
