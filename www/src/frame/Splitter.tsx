import type { Signal } from "@preact/signals";
import type { VNode } from "preact";

interface SplitterProps {
  name: string;
  /** Which side of the window the pane is on. */
  side: "left" | "right";
  /** The pane's width, and that of the other side pane, in percent. */
  width: Signal<number>;
  other: Signal<number>;
}

const NARROWEST = 15;
const WIDEST = 60;

/** The border of a side pane, which can be dragged or moved with the arrow keys. */
export function Splitter({ name, side, width, other }: SplitterProps): VNode {
  const resize = (percent: number): void => {
    width.value = Math.max(NARROWEST, Math.min(percent, WIDEST, 100 - NARROWEST - other.value));
  };
  return (
    <hr
      class={`splitter ${side}`}
      tabIndex={0}
      aria-label={name}
      aria-orientation="vertical"
      aria-valuemin={NARROWEST}
      aria-valuemax={WIDEST}
      aria-valuenow={Math.round(width.value)}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => {
        const percent = (100 * event.clientX) / innerWidth;
        if (event.currentTarget.hasPointerCapture(event.pointerId))
          resize(side === "left" ? percent : 100 - percent);
      }}
      onKeyDown={(event) => {
        const rightward = { ArrowLeft: -2, ArrowRight: 2 }[event.key];
        if (!rightward) return;
        event.preventDefault();
        resize(width.value + (side === "left" ? rightward : -rightward));
      }}
    />
  );
}
