import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { viteSingleFile } from "vite-plugin-singlefile";

/** The page as one file, which has its script in it, and what it would download, gzipped. */
export function single() {
  return [
    viteSingleFile(),
    {
      name: "single",
      enforce: "pre",
      load(id) {
        if (!id.endsWith("?url")) return undefined;
        const packed = gzipSync(readFileSync(id.replace("?url", "")), { level: 9 });
        return `export default "data:application/gzip;base64,${packed.toString("base64")}";`;
      },
      transformIndexHtml: (html) => html.replace("script-src 'self'", "script-src 'unsafe-inline'"),
    },
  ];
}
