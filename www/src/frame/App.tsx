import { useSignal, useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";

import { lazy } from "../controls/lazy";
import { ExplanationPane } from "../explain/ExplanationPane";
import { GraphPane } from "../graph/GraphPane";
import { PlayerBar } from "../player/PlayerBar";
import { SourcePane } from "../source/SourcePane";
import { assigning, filesToMark, folded, isHelpOpen, isRunOpen, type Pane } from "../state/panes";
import { explanationWidth, sourceWidth, theme } from "../state/preferences";
import { isAsking, isEmbedded, isPresenting, syllabus, topic } from "../state/store";
import { Rail } from "./Fold";
import { Header } from "./Header";
import { Notices } from "./Notices";
import { Splitter } from "./Splitter";

const Help = lazy(async () => (await import("../help/Help")).Help, null);
const Assign = lazy(async () => (await import("../classroom")).Assign, null);
const Marks = lazy(async () => (await import("../classroom")).Marks, null);
const RunDrawer = lazy(async () => (await import("../classroom")).RunDrawer, null);

const Strip = lazy(async () => (await import("../classroom")).Strip, null);

/** On a narrow screen the panes are tabs. */
const TABS = { source: "Source", graph: "Graph", details: "Table" };

export function App(): VNode {
  const tab = useSignal("graph");
  useSignalEffect(() => {
    document.documentElement.dataset.theme = theme.value;
  });
  const mode = isPresenting.value ? "presenting" : isEmbedded ? "embedded" : undefined;
  const { stage } = syllabus.value;
  // The questions of practice are always in view.
  const tabs = Object.entries(TABS).filter(([value]) => !(stage && value === "details"));
  const shown = tabs.some(([value]) => value === tab.value) ? tab.value : "graph";
  const asksLeaders = topic.value.name === "blocks";
  useEffect(() => {
    if (stage) tab.value = asksLeaders ? "source" : "graph";
  }, [stage, asksLeaders]);
  const isOpen = (pane: Pane): boolean => !folded.value.includes(pane);
  return (
    <>
      <Header />
      <main
        class={mode}
        data-pane={shown}
        data-asking={isAsking.value || undefined}
        data-folded={folded.value.join(" ")}
        data-topic={stage ? "practice" : topic.value.name}
        style={{ "--columns": columns(!!mode) }}
      >
        <div class="notices">
          <Notices />
          {topic.value.isPipeline && !stage && <Strip />}
        </div>
        <nav class="tabs pane-tabs" aria-label="Panes">
          {tabs.map(([value, label]) => (
            <button
              key={value}
              type="button"
              aria-current={shown === value || undefined}
              onClick={() => {
                tab.value = value;
              }}
            >
              {label}
            </button>
          ))}
        </nav>
        <SourcePane />
        {!mode && isOpen("source") && (
          <Splitter
            name="Width of the source"
            side="left"
            width={sourceWidth}
            other={explanationWidth}
          />
        )}
        <GraphPane />
        {!mode && isOpen("graph") && isOpen("explanation") && (
          <Splitter
            name="Width of the explanation"
            side="right"
            width={explanationWidth}
            other={sourceWidth}
          />
        )}
        <ExplanationPane />
        {folded.value.map((pane) => (
          <Rail key={pane} pane={pane} />
        ))}
        {isRunOpen.value && <RunDrawer />}
      </main>
      {!stage && <PlayerBar />}
      {filesToMark.value && <Marks files={filesToMark.value} />}
      {assigning.value && <Assign file={assigning.value.roster} />}
      {isHelpOpen.value && <Help />}
    </>
  );
}

/** The widths of the three panes. The graph takes what is left or, if it is folded, the explanation does. */
function columns(isOnShow: boolean): string {
  const [source, graph, explanation] = (["source", "graph", "explanation"] as const).map(
    (pane) => !folded.value.includes(pane),
  );
  const widths = isOnShow ? [26, source ? 36 : 50] : [sourceWidth.value, explanationWidth.value];
  const [rail, rest] = ["var(--rail)", "minmax(0, 1fr)"];
  return [
    source ? (graph || explanation ? `${widths[0]}%` : rest) : rail,
    graph ? rest : rail,
    explanation ? (graph ? `${widths[1]}%` : rest) : rail,
  ].join(" 1px ");
}
