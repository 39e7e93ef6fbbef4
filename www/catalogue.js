import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const ID = "#catalogue";

/** The module `#catalogue`: the topics and conventions, as the wasm in `folder` lists them. */
export function catalogue(folder) {
  return {
    name: "catalogue",
    enforce: "pre",
    resolveId: (id) => (id === ID ? "\0catalogue" : undefined),
    async load(id) {
      if (id !== "\0catalogue") return undefined;
      const file = `${folder}/tacflow_bg.wasm`;
      this.addWatchFile(file);
      // Node keeps every module that it has imported, so each build needs an address of its own.
      const wasm = await import(`${pathToFileURL(`${folder}/tacflow.js`)}?${Date.now()}`);
      wasm.initSync({ module: readFileSync(file) });
      return `export default ${wasm.catalogue()};`;
    },
  };
}
