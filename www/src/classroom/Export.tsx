import type { VNode } from "preact";
import type { Task } from "#wasm/tacflow.js";
import { Menu, MenuItem } from "../controls/Menu";
import { download, make, reportingFailure } from "../state/making";
import { syllabus } from "../state/store";
import { topicOf } from "../state/topics";
import { showMarks } from "./Marks";
import { pngOf } from "./png";

type Format = [label: string, file: string, task: Task];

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

const BLANK: Format = ["Blank", "worksheet.html", { worksheet: false }];
const WITH_KEY: Format = ["With its key", "worksheet-key.html", { worksheet: true }];

function save([, file, task]: Format): void {
  reportingFailure(async () => {
    const text = await make(task);
    download(file, file.endsWith(".png") ? await pngOf(text) : text);
  });
}

export function Export(): VNode {
  const { topic, stage } = syllabus.value;
  const { title, isAnalysis } = topicOf(topic);
  const worksheet = `Worksheet: ${isAnalysis ? title : topicOf("liveness").title}`;
  // In practice, nothing on offer holds an answer.
  const groups: Record<string, Format[]> = stage
    ? { [worksheet]: [BLANK] }
    : {
        "The graph at this step": GRAPH,
        [`Table: ${title}`]: table(title.toLowerCase().replaceAll(" ", "-")),
        [worksheet]: [BLANK, WITH_KEY],
      };
  return (
    <Menu label="Export">
      {(close) => (
        <>
          {Object.entries(groups).map(([name, formats]) => (
            <fieldset key={name}>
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
          ))}
          <fieldset>
            <legend>Marks: {topicOf("liveness").title}</legend>
            <MenuItem
              label="Mark answers…"
              onClick={() => {
                close();
                showMarks();
              }}
            />
          </fieldset>
        </>
      )}
    </Menu>
  );
}
