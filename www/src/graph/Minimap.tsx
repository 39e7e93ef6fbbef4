import type { ReadonlySignal } from "@preact/signals";
import type { VNode } from "preact";

import type { GraphView, Rect } from "#wasm/tacflow.js";

/** With more blocks than this, there is no room for their names. */
const MOST_NAMED = 18;

interface MinimapProps {
  graph: GraphView;
  visible: ReadonlySignal<Rect | undefined>;
  onPick(rect: Rect): void;
}

/** Where each block is, while some are out of view. The table and the list say the same in words. */
export function Minimap({ graph: { map, sideBySide }, visible, onPick }: MinimapProps): VNode {
  const view = visible.value;
  const [left, top] = [
    Math.min(...map.map(({ rect }) => rect.x)),
    Math.min(...map.map(({ rect }) => rect.y)),
  ];
  const right = Math.max(...map.map(({ rect }) => rect.x + rect.width));
  const bottom = Math.max(...map.map(({ rect }) => rect.y + rect.height));
  const isNeeded =
    view &&
    map.length > 1 &&
    (view.y > top ||
      view.y + view.height < bottom ||
      (sideBySide && (view.x > left || view.x + view.width < right)));
  const share = (from: number, to: number, at: number): string =>
    `${Math.max(0, (100 * (at - from)) / (to - from))}%`;
  const scaled = ({ x, y, width, height }: Rect): Record<string, string> => ({
    left: share(left, right, x),
    right: share(right, left, x + width),
    top: share(top, bottom, y),
    bottom: share(bottom, top, y + height),
  });
  return (
    <div class="minimap" aria-hidden="true">
      {isNeeded && (
        <>
          <i style={scaled(view)} />
          {map.map(({ name, rect, tone }) => (
            // biome-ignore lint/a11y: a short cut for the pointer; the keyboard scrolls the graph itself
            <div
              key={name}
              style={scaled(rect)}
              data-tone={tone}
              title={name}
              onClick={() => onPick(rect)}
            >
              {!sideBySide && map.length <= MOST_NAMED && name.length <= 3 && name}
            </div>
          ))}
        </>
      )}
    </div>
  );
}
