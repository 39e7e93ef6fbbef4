import { useSignal, useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { ExplanationPane } from "../explain/ExplanationPane";
import { GraphPane } from "../graph/GraphPane";
import { PlayerBar } from "../player/PlayerBar";
import { SourcePane } from "../source/SourcePane";
import { openFile } from "../state/loading";
import { explanationWidth, sourceWidth, theme } from "../state/preferences";
import { Header } from "./Header";
import { Keys } from "./Keys";
import { Notices } from "./Notices";
import { Splitter } from "./Splitter";

/** On a narrow screen the panes are tabs. */
const PANES = { source: "Source", graph: "Graph", details: "Table" };

export function App(): VNode {
  const pane = useSignal("graph");
  useSignalEffect(() => {
    document.documentElement.dataset.theme = theme.value;
  });
  useEffect(acceptDroppedFiles, []);

  const widths = {
    "--source-width": `${sourceWidth.value}%`,
    "--explanation-width": `${explanationWidth.value}%`,
  };
  return (
    <>
      <Header />
      <main data-pane={pane.value} style={widths}>
        <Notices />
        <nav class="tabs pane-tabs" aria-label="Panes">
          {Object.entries(PANES).map(([value, label]) => (
            <button
              key={value}
              type="button"
              aria-current={pane.value === value || undefined}
              onClick={() => {
                pane.value = value;
              }}
            >
              {label}
            </button>
          ))}
        </nav>
        <SourcePane />
        <Splitter
          name="Width of the source"
          side="left"
          width={sourceWidth}
          other={explanationWidth}
        />
        <GraphPane />
        <Splitter
          name="Width of the explanation"
          side="right"
          width={explanationWidth}
          other={sourceWidth}
        />
        <ExplanationPane />
      </main>
      <PlayerBar />
      <Keys />
    </>
  );
}

/** A file dropped anywhere is opened. This runs before the editor would insert it instead. */
function acceptDroppedFiles(): () => void {
  const listening = new AbortController();
  const accept = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    const [file] = event.dataTransfer.files;
    if (file && event.type === "drop") void openFile(file);
  };
  for (const type of ["dragover", "drop"] as const) {
    addEventListener(type, accept, { capture: true, signal: listening.signal });
  }
  return () => listening.abort();
}
