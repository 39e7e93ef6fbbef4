import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { FigureView, NodeView } from "#wasm/tacflow.js";
import { selection } from "../state/store";
import { Arrows } from "./Arrows";
import { placed } from "./Block";

/** How many colours the style sheet has for nodes. Each node also names its own. */
const COLOURS = 8;
/** A figure shrinks to fit its pane as far as this, and then scrolls. */
const LEAST_ZOOM = 0.6;

/** A lesson's second graph, such as the dominator tree. The table beside it says the same in words. */
export function Figure({
  figure: { title, bounds, directed, nodes, arrows },
  largest,
}: {
  figure: FigureView;
  /** The most that it may be magnified. */
  largest: number;
}): VNode {
  const frame = useRef<HTMLElement>(null);
  const room = useSignal<{ width: number; height: number }>(bounds);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      room.value = entry?.contentRect ?? room.value;
    });
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    frame.current
      ?.querySelector(".node[data-tone=current]")
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [nodes.findIndex(({ tone }) => tone === "current")]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section ref={frame} class="figure" aria-label={title} tabIndex={0}>
      <div
        style={{
          width: `${bounds.width}px`,
          height: `${bounds.height}px`,
          zoom: Math.max(
            LEAST_ZOOM,
            Math.min(largest, room.value.width / bounds.width, room.value.height / bounds.height),
          ),
        }}
      >
        <div style={{ position: "absolute", left: `${-bounds.x}px`, top: `${-bounds.y}px` }}>
          <Arrows arrows={arrows} directed={directed} />
          {nodes.map((node) => (
            <Node node={node} />
          ))}
        </div>
      </div>
    </section>
  );
}

function Node({
  node: { rect, text, remark, link, selects, tone, colour, faint, round },
}: {
  node: NodeView;
}): VNode {
  const shared = {
    class: ["node", faint && "faint", round && "round"].filter(Boolean).join(" "),
    style: {
      ...placed(rect),
      ...(typeof colour === "number" && { "--colour": `var(--colour-${colour % COLOURS})` }),
    },
    "data-is": link,
    "data-tone": tone,
    children: remark ? `${text}\n${remark}` : text,
  };
  const select = (): void => {
    selection.value = selects ?? undefined;
  };
  return selects ? <button type="button" {...shared} onClick={select} /> : <div {...shared} />;
}
