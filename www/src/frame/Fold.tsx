/** Folding a pane away, and opening it again. */

import type { VNode } from "preact";

import { folded, type Pane, toggle } from "../state/panes";

export function Fold({ pane }: { pane: Pane }): VNode | null {
  const name = `Hide the ${pane}`;
  // The last pane stays.
  if (folded.value.length > 1) return null;
  return (
    <button
      type="button"
      class="small quiet fold wide-only"
      aria-label={name}
      title={name}
      onClick={() => toggle(pane)}
    />
  );
}

export function Rail({ pane }: { pane: Pane }): VNode {
  return (
    <button
      type="button"
      class="rail wide-only"
      style={{ gridArea: pane }}
      onClick={() => toggle(pane)}
    >
      Show the {pane}
    </button>
  );
}
