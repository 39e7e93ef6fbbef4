import type { VNode } from "preact";
import { type Alternative, Choice } from "../controls/Menu";
import { graphView } from "../state/preferences";
import {
  answer,
  awaited,
  changeOptions,
  failure,
  isLate,
  isOutOfDate,
  lesson,
  projectedFigure,
  staleness,
  status,
} from "../state/store";
import { BlockList } from "./BlockList";
import { Drawing } from "./Drawing";
import { Figure } from "./Figure";

const VIEWS: Alternative<typeof graphView.value>[] = [
  { value: "column", label: "Column", detail: "In the order of the listing" },
  {
    value: "side",
    label: "Side by side",
    detail: "With branches next to each other, placed by Graphviz",
  },
  { value: "outline", label: "Outline", detail: "Side by side, with the blocks' names alone" },
  { value: "list", label: "List", detail: "Blocks and edges in words" },
];

export function GraphPane(): VNode {
  const graph = lesson.value?.graph;
  const figure = projectedFigure.value;
  if (figure)
    return (
      <section class="graph" data-stale={staleness.value} aria-label="Graph">
        <Figure figure={figure} largest={2} />
      </section>
    );
  return (
    <section class="graph" data-stale={staleness.value} aria-busy={isLate.value} aria-label="Graph">
      {graph &&
        (graphView.value === "list" ? <BlockList graph={graph} /> : <Drawing graph={graph} />)}
      <GraphControls />
      <Remark />
    </section>
  );
}

function GraphControls(): VNode {
  const summary = status.value?.summary;
  return (
    <div class="toolbar graph-controls">
      <Choice
        name="Show the graph as"
        value={graphView.value}
        alternatives={VIEWS}
        onChange={(view) => {
          graphView.value = view;
        }}
      />
      {summary && summary.functions.length > 1 && (
        <Choice
          name="Function"
          value={summary.function}
          alternatives={summary.functions.map((name) => ({ value: name, label: name }))}
          onChange={(name) => changeOptions({ function: name })}
        />
      )}
    </div>
  );
}

/** Why the pane is dimmed or empty. */
function Remark(): VNode | null {
  const graph = lesson.value?.graph;
  if (!failure.value && isLate.value)
    return (
      <p class="remark aside">
        <progress aria-label="Progress" />{" "}
        {awaited.value ? `Loading ${awaited.value}…` : "Working…"}
      </p>
    );
  if (failure.value && staleness.value === "other-topic") return null;
  if (graph && isOutOfDate.value)
    return <p class="remark stale">Out of date: this is the last text that could be analysed</p>;
  if (graph && answer.value?.request.drawing?.sideBySide && !graph.sideBySide) {
    return (
      <p class="remark aside">
        This graph is too large to place side by side, so it is in a column.
      </p>
    );
  }
  if (graph)
    return graph.blockCount === 0 ? (
      <p class="remark">The blocks appear here once their leaders are known.</p>
    ) : null;
  if (failure.value || !status.value) return null;
  const { summary } = status.value;
  const unavailable = answer.value?.screen.unavailable;
  if (unavailable) return <p class="remark">{unavailable}</p>;
  if (!summary) return <p class="remark">The graph appears once the errors are mended.</p>;
  return (
    <p class="remark">
      {summary.function
        ? `${summary.function} has no statements.`
        : "Paste a listing, or pick an example."}
    </p>
  );
}
