import { readFileSync } from "node:fs";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";

/** The module `#manual`: the pages that the README lists, as HTML. */
export function manual(root) {
  return {
    name: "manual",
    enforce: "pre",
    resolveId: (id) => (id === "#manual" ? "\0manual" : undefined),
    load(id) {
      if (id !== "\0manual") return undefined;
      const read = (file) => {
        this.addWatchFile(`${root}/${file}`);
        return readFileSync(`${root}/${file}`, "utf8");
      };
      const markdown = new Marked(gfmHeadingId({ prefix: "help-" }));
      const listed = read("README.md").matchAll(/^\| \[(.+?)\]\(docs\/(.+?)\)/gm);
      const pages = [...listed].map(([, title, file]) => {
        // What may scroll sideways must be within the keyboard's reach.
        const html = markdown
          .parse(read(`docs/${file}`))
          .replace(/<(pre|table)>/g, '<$1 tabindex="0">');
        return { title, file, html };
      });
      return `export default ${JSON.stringify(pages)};`;
    },
  };
}
