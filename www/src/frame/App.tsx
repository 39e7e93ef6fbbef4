import { useSignal, useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { areAnswers, Marks, mark } from "../classroom/Marks";
import { ExplanationPane } from "../explain/ExplanationPane";
import { GraphPane } from "../graph/GraphPane";
import { PlayerBar } from "../player/PlayerBar";
import { SourcePane } from "../source/SourcePane";
import { openFile } from "../state/loading";
import { explanationWidth, sourceWidth, theme } from "../state/preferences";
import { isEmbedded, isPresenting, syllabus } from "../state/store";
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

  const mode = isPresenting.value ? "presenting" : isEmbedded ? "embedded" : undefined;
  const { stage, topic } = syllabus.value;
  // To find the leaders, one has to see the listing.
  const showsSource = !mode || !!stage || topic === "blocks";
  // The questions of practice are always in view.
  const panes = Object.entries(PANES).filter(
    ([value]) => (showsSource || value !== "source") && !(stage && value === "details"),
  );
  const shown = panes.some(([value]) => value === pane.value) ? pane.value : "graph";
  useEffect(() => {
    if (stage) pane.value = stage === "leaders" ? "source" : "graph";
  }, [stage]);
  const widths = {
    "--source-width": `${sourceWidth.value}%`,
    "--explanation-width": `${explanationWidth.value}%`,
  };
  return (
    <>
      <Header />
      <main
        class={mode}
        data-pane={shown}
        data-source={showsSource}
        data-topic={stage ? "practice" : topic}
        style={widths}
      >
        <Notices />
        <nav class="tabs pane-tabs" aria-label="Panes">
          {panes.map(([value, label]) => (
            <button
              key={value}
              type="button"
              aria-current={shown === value || undefined}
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
      {!stage && <PlayerBar />}
      <Marks />
      <Keys />
    </>
  );
}

/** A file dropped anywhere is opened or marked, before the editor would insert it instead. */
function acceptDroppedFiles(): () => void {
  const listening = new AbortController();
  const accept = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    const files = [...event.dataTransfer.files];
    if (event.type !== "drop" || !files[0]) return;
    if (areAnswers(files)) mark(files);
    else void openFile(files[0]);
  };
  for (const type of ["dragover", "drop"] as const) {
    addEventListener(type, accept, { capture: true, signal: listening.signal });
  }
  return () => listening.abort();
}
