import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { Choice } from "../controls/Menu";
import { Fold } from "../frame/Fold";
import {
  adjustSyllabus,
  answer,
  awaited,
  changeOptions,
  failure,
  graphView,
  isLate,
  isOutOfDate,
  isPresenting,
  isWaiting,
  lesson,
  staleness,
  status,
  syllabus,
  topic,
} from "../state/store";
import { BlockList } from "./BlockList";
import type { Camera } from "./camera";
import { Drawing, Zoom } from "./Drawing";
import { Figure } from "./Figure";
import { Legend } from "./Legend";
import { View } from "./View";

/** In a pane this wide, a topic's own picture has the graph beside it. */
const ROOM_FOR_BOTH = 700;

/** The centre: the topic's own picture if it has one, or else the control-flow graph. */
export function GraphPane(): VNode {
  const pane = useRef<HTMLElement>(null);
  const camera = useRef<Camera>(null);
  const isWide = useSignal(false);
  const choice = useSignal<{ topic: string; isFigure: boolean } | undefined>(undefined);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      isWide.value = (entry?.contentRect.width ?? 0) >= ROOM_FOR_BOTH;
    });
    if (pane.current) observer.observe(pane.current);
    return () => observer.disconnect();
  }, []);

  const { graph, figure } = lesson.value ?? {};
  const { name } = topic.value;
  const wantsFigure =
    choice.value?.topic === name ? choice.value.isFigure : figure?.prominence !== "background";
  const showsBoth = isWide.value && figure?.prominence !== "subject";
  const showsFigure = !!figure && (wantsFigure || showsBoth);
  const showsGraph = !showsFigure || showsBoth;
  const isDrawn = showsGraph && graphView.value !== "list";
  return (
    <section
      ref={pane}
      class="graph"
      data-stale={staleness.value}
      aria-busy={isWaiting.value}
      aria-label="Graph"
    >
      <div class="pictures">
        {graph &&
          showsGraph &&
          (isDrawn ? <Drawing graph={graph} camera={camera} /> : <BlockList graph={graph} />)}
        {figure && showsFigure && (
          <Figure figure={figure} largest={isPresenting.value ? 2.2 : 1.6} />
        )}
      </div>
      {lesson.value && (
        <Legend lesson={lesson.value} showsGraph={showsGraph} showsFigure={showsFigure} />
      )}
      <div class="toolbar graph-controls">
        <View />
        <Functions />
        <Lowering />
        {figure && !showsBoth && (
          <fieldset class="segments" aria-label="Picture">
            {[figure.title, "Flow graph"].map((title, index) => (
              <button
                key={title}
                type="button"
                aria-pressed={showsFigure === (index === 0)}
                onClick={() => {
                  choice.value = { topic: name, isFigure: index === 0 };
                }}
              >
                {title}
              </button>
            ))}
          </fieldset>
        )}
        <Following />
        <div class="toolbar trailing">
          {graph && isDrawn && <Zoom camera={camera} />}
          <Fold pane="graph" />
        </div>
      </div>
      <Remark />
    </section>
  );
}

function Functions(): VNode | null {
  const summary = status.value?.summary;
  if (!summary || summary.functions.length < 2) return null;
  return (
    <Choice
      name="Function"
      value={summary.function}
      alternatives={summary.functions.map((name) => ({ value: name, label: name }))}
      onChange={(name) => changeOptions({ function: name })}
    />
  );
}

function Lowering(): VNode | null {
  const isLowered = lesson.value?.isLowered ?? undefined;
  if (isLowered === undefined || topic.value.name === "lower") return null;
  const isNeeded = isLowered && !answer.value?.program.options.lowered;
  return (
    <button
      type="button"
      class="small"
      aria-pressed={isLowered}
      disabled={isNeeded}
      title={isNeeded ? "This topic always starts from three-address code" : undefined}
      onClick={() => changeOptions({ lowered: !isLowered })}
    >
      As three-address code
    </button>
  );
}

function Following(): VNode | null {
  const { follow } = syllabus.value;
  if (!follow || !topic.value.isAnalysis) return null;
  return (
    <button
      type="button"
      class="small"
      aria-pressed="true"
      title="Show them all again"
      onClick={() => adjustSyllabus({ follow: undefined })}
    >
      Following {follow} ×
    </button>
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
        : "Paste a program, or pick an example from Programs."}
    </p>
  );
}
