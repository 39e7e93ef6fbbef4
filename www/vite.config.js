import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

import { catalogue } from "./catalogue.js";
import { manual } from "./manual.js";
import { offline } from "./offline.js";
import { single } from "./single.js";
import { subsetFonts } from "./subset-fonts.js";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** The worker is handed its compiled module, so its loaders need no copy of the wasm. */
const withoutOwnWasm = {
  name: "without-own-wasm",
  enforce: "pre",
  transform: (code) => code.replace("new URL('tacflow_bg.wasm', import.meta.url)", "undefined"),
};

/** Vite's own server needs a socket and its own kind of worker, which the policy forbids. */
const withoutPolicy = {
  name: "without-policy",
  transformIndexHtml: (html) => html.replace(/<meta\s+http-equiv[^>]*>/, ""),
};

/** Has the wasm in one folder stand for every build. */
const only = (folder) => [{ find: /^#(wasm|editions\/\w+)/, replacement: path(folder) }];

const served = {
  resolve: { alias: only("../target/wasm/quick") },
  plugins: [catalogue(path("../target/wasm/quick")), manual(path("..")), withoutPolicy],
  server: { fs: { allow: [path("."), path("../target/wasm/quick")] } },

  clearScreen: false,
};

const built = (mode) => ({
  // Relative URLs, so that the site works under any path.
  base: "./",
  resolve: {
    alias:
      mode === "single"
        ? only("../target/wasm/full")
        : { "#wasm": path("../dist/pkg"), "#editions": path("../target/wasm") },
  },
  plugins: [
    catalogue(path("../dist/pkg")),
    manual(path("..")),
    mode === "single" ? single() : [subsetFonts(), offline()],
  ],
  worker: {
    format: "iife",
    plugins: () => [withoutOwnWasm],
  },
  build: {
    outDir: mode === "single" ? "../target/single" : "../dist/site",
    emptyOutDir: true,
    modulePreload: false,
    // The oldest browsers that `index.html` lets in.
    target: ["chrome117", "firefox125", "safari17"],
    // The editor's commands import a parser, of which the page uses nothing.
    rolldownOptions: { treeshake: { moduleSideEffects: (id) => !id.includes("/@lezer/") } },
  },
});

export default defineConfig(({ command, isPreview, mode }) =>
  command === "serve" && !isPreview ? served : built(mode),
);
