/** Prints the table in docs/performance.md. `cargo xtask bench` builds what this needs. */

import {
  analyses,
  classes,
  commands,
  dominators,
  operations,
  python,
  rewriting,
} from "./native.js";
import { inBrowser } from "./page.js";
import { layout, solving } from "./wasm.js";

console.log("| What | Measured | Target | |\n|---|---|---|---|");
for (const benchmark of [
  layout,
  solving,
  dominators,
  commands,
  analyses,
  rewriting,
  operations,
  classes,
  python,
  inBrowser,
])
  await benchmark();
