import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

import { subsetFonts } from "./subset-fonts.js";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export default defineConfig({
  // Relative URLs, so that the site works under any path.
  base: "./",
  resolve: { alias: { "#wasm": path("../dist/pkg"), "#editions": path("../target/wasm") } },
  plugins: [subsetFonts()],
  worker: {
    format: "iife",
    // The worker is handed its compiled module, so the loader's own URL is never used.
    rolldownOptions: { transform: { define: { "import.meta": "{}" } } },
  },
  build: { outDir: "../dist/site", emptyOutDir: true, modulePreload: false },
});
