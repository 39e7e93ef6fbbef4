/** Prints the tables in docs/performance.md. `cargo xtask bench` builds what this needs. */

import { growth } from "./growth.js";
import {
  analyses,
  classes,
  commands,
  dominators,
  interpreter,
  operations,
  python,
  rewriting,
} from "./native.js";
import { inBrowser } from "./page.js";
import { layout, solving } from "./wasm.js";

const TABLES = {
  "The page": [inBrowser],
  "Against peers": [layout, solving, dominators, interpreter, python, operations],
  "The commands": [commands, analyses, rewriting, classes],
  "200,000 statements against 20,000": [growth],
};

for (const [title, benchmarks] of Object.entries(TABLES)) {
  console.log(`\n### ${title}\n\n| What | Measured | Target | |\n|---|---|---|---|`);
  for (const benchmark of benchmarks) await benchmark();
}
