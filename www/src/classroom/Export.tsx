import type { VNode } from "preact";
import type { Task } from "#wasm/tacflow.js";
import { MenuItem } from "../controls/Menu";
import { download, make, reportingFailure } from "../state/making";
import { syllabus, topic } from "../state/store";
import { pngOf } from "./png";

export type Format = [label: string, file: string, task: Task];

const GRAPH: Format[] = [
  ["SVG", "graph.svg", { graph: "svg" }],
  ["PNG", "graph.png", { graph: "svg" }],
  ["DOT", "graph.dot", { graph: "dot" }],
  ["TikZ", "graph.tex", { graph: "tikz" }],
];

function table(file: string): Format[] {
  return [
    ["Markdown", `${file}.md`, { table: "markdown" }],
    ["LaTeX", `${file}.tex`, { table: "latex" }],
    ["CSV", `${file}.csv`, { table: "csv" }],
  ];
}

function save([, file, task]: Format): void {
  reportingFailure(async () => {
    const text = await make(task);
    download(file, file.endsWith(".png") ? await pngOf(text) : text);
  });
}

export function Export({ close }: { close(): void }): VNode {
  const { title } = topic.value;
  if (syllabus.value.stage)
    return (
      <p class="meaning">
        The graph and the table hold the answers, so they are exported from Learn.
      </p>
    );
  return (
    <>
      <Downloads name="The graph at this step" formats={GRAPH} close={close} />
      <Downloads
        name={`Table: ${title}`}
        formats={table(title.toLowerCase().replaceAll(" ", "-"))}
        close={close}
      />
    </>
  );
}

export function Downloads({
  name,
  formats,
  close,
}: {
  name: string;
  formats: Format[];
  close(): void;
}): VNode {
  return (
    <fieldset>
      <legend>{name}</legend>
      {formats.map((format) => (
        <MenuItem
          key={format[1]}
          label={format[0]}
          onClick={() => {
            close();
            save(format);
          }}
        />
      ))}
    </fieldset>
  );
}
