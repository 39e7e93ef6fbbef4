import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { build } from "vite";

/** Writes the site's service worker, with the list of files that it keeps. */
export function offline() {
  return {
    name: "offline",
    async writeBundle({ dir }, bundle) {
      const { "index.html": page, ...assets } = bundle;
      // With its hash, the page of another release cannot be kept by mistake.
      const hash = createHash("sha256").update(page.source).digest("base64");
      // The wasm that is made for speed is the largest by far, and another can stand in for it.
      const isNeeded = ({ originalFileNames = [] }) =>
        !originalFileNames.some((name) => name.includes("dist/pkg/"));
      const files = [
        { url: page.fileName, revision: hash, integrity: `sha256-${hash}` },
        ...Object.values(assets)
          .filter(isNeeded)
          .map(({ fileName }) => ({ url: fileName, revision: null })),
      ];
      await build({
        configFile: false,
        define: { FILES: JSON.stringify(files), "process.env.NODE_ENV": '"production"' },
        build: {
          outDir: dir,
          emptyOutDir: false,
          lib: {
            entry: fileURLToPath(new URL("src/engine/service-worker.ts", import.meta.url)),
            formats: ["iife"],
            name: "serviceWorker",
            fileName: () => "service-worker.js",
          },
        },
      });
    },
  };
}
