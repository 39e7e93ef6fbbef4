import { useSignal } from "@preact/signals";
import type { RefObject, TargetedKeyboardEvent, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { GraphView, Rect } from "#wasm/tacflow.js";
import { slot } from "../controls/slots";
import { lookAtGraph } from "../state/scrolling";
import { answer, arrivals, graphView, isPresenting, text } from "../state/store";
import { Arrows } from "./Arrows";
import { Block, metricVariables, placed } from "./Block";
import { Camera } from "./camera";
import { Minimap } from "./Minimap";

const ZOOM_STEP = 1.25;
const PAN_STEP = 60;

/** Changes when the picture is of something else. An edit or a step keeps the camera where it is. */
function useSubject(): string {
  const arrival = useRef(0);
  const { program, request, status } = answer.value ?? {};
  if (program?.text === text.peek() && status?.summary) arrival.current = arrivals.peek();
  return JSON.stringify([
    arrival.current,
    isPresenting.value,
    request?.syllabus,
    request?.drawing,
    program?.options.leaders,
    program?.options.function,
  ]);
}

export function Drawing({
  graph,
  camera,
}: {
  graph: GraphView;
  camera: RefObject<Camera | null>;
}): VNode {
  const visible = useSignal<Rect | undefined>(undefined);
  const frame = useRef<HTMLElement>(null);
  const canvas = useRef<HTMLDivElement>(null);
  const latest = useRef(graph);
  latest.current = graph;

  const open = (): void => {
    const { start, focus, tallest } = latest.current;
    camera.current?.measure();
    camera.current?.open(start, isPresenting.peek(), graphView.peek() === "outline", tallest);
    if (focus) camera.current?.reveal(focus);
  };
  useLayoutEffect(() => {
    if (!frame.current || !canvas.current) return;
    const element = frame.current;
    camera.current = new Camera(element, canvas.current, (rect) => {
      lookAtGraph(rect);
      if (JSON.stringify(rect) !== JSON.stringify(visible.peek())) visible.value = rect;
    });
    let width = element.clientWidth;
    // A banner or a longer sentence changes only the height, and must not undo the user's zoom.
    const observer = new ResizeObserver(() => {
      camera.current?.measure();
      if (element.clientWidth !== width) open();
      else if (latest.current.focus) camera.current?.reveal(latest.current.focus);
      width = element.clientWidth;
      camera.current?.report();
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => camera.current?.cover(graph.bounds), [JSON.stringify(graph.bounds)]);
  useLayoutEffect(open, [useSubject()]);
  useLayoutEffect(() => {
    if (graph.focus) camera.current?.reveal(graph.focus);
  }, [JSON.stringify(graph.focus)]);

  useLayoutEffect(() => camera.current?.report(), [graph]);

  const ids = graph.blocks.map(({ id }) => id);
  const span = Math.max(...ids) - Math.min(...ids) + 1;
  const onKeyDown = (event: TargetedKeyboardEvent<HTMLElement>): void => {
    const distance = { ArrowUp: PAN_STEP, ArrowDown: -PAN_STEP }[event.key];
    const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
    if (event.ctrlKey || event.metaKey) return;
    if (distance) camera.current?.pan(event.shiftKey ? distance : 0, event.shiftKey ? 0 : distance);
    if (factor) camera.current?.zoomBy(factor);
  };

  return (
    <div class="picture">
      <section
        ref={frame}
        class="drawing"
        aria-label="Control-flow graph"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        onKeyDown={onKeyDown}
        onFocusIn={({ target }) => {
          if (target instanceof HTMLButtonElement && target.matches(":focus-visible"))
            camera.current?.revealElement(target);
        }}
      >
        <div ref={canvas} class="canvas">
          <div style={metricVariables(graph.metrics)}>
            {graph.regions.map((rect) => (
              <div class="region" style={placed(rect)} />
            ))}
            <Arrows arrows={graph.arrows} />
            {graph.terminals.map(([name, rect]) => (
              <div key={name} class="terminal" style={placed(rect)}>
                {name}
              </div>
            ))}
            {graph.blocks.map((block) => (
              <Block key={slot(block.id, span)} block={block} />
            ))}
          </div>
        </div>
      </section>
      <Minimap graph={graph} visible={visible} onPick={(rect) => camera.current?.reveal(rect)} />
    </div>
  );
}

export function Zoom({ camera }: { camera: RefObject<Camera | null> }): VNode {
  return (
    <div class="toolbar zoom">
      <button
        type="button"
        class="quiet"
        aria-label="Zoom out"
        onClick={() => camera.current?.zoomBy(1 / ZOOM_STEP)}
      >
        −
      </button>
      <button
        type="button"
        class="quiet"
        aria-label="Zoom in"
        onClick={() => camera.current?.zoomBy(ZOOM_STEP)}
      >
        +
      </button>
      <button type="button" class="quiet" onClick={() => camera.current?.fit()}>
        Fit
      </button>
    </div>
  );
}
