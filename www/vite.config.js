import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

import { subsetFonts } from "./subset-fonts.js";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** The worker is handed its compiled module, so its loaders need no copy of the wasm. */
const withoutOwnWasm = {
  name: "without-own-wasm",
  enforce: "pre",
  transform: (code) => code.replace("new URL('tacflow_bg.wasm', import.meta.url)", "undefined"),
};

/** The page as one file, whose script is then part of it. */
const single = [
  viteSingleFile(),
  {
    name: "allow-inline-script",
    transformIndexHtml: (html) => html.replace("script-src 'self'", "script-src 'unsafe-inline'"),
  },
];

export default defineConfig(({ mode }) => ({
  // Relative URLs, so that the site works under any path.
  base: "./",
  resolve: { alias: { "#wasm": path("../dist/pkg"), "#editions": path("../target/wasm") } },
  plugins: mode === "single" ? single : [subsetFonts()],
  worker: {
    format: "iife",
    plugins: () => [withoutOwnWasm],
  },
  build: {
    outDir: mode === "single" ? "../target/single" : "../dist/site",
    emptyOutDir: true,
    modulePreload: false,
  },
}));
