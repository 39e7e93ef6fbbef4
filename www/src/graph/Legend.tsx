import type { VNode } from "preact";

import type { LessonView, Tone } from "#wasm/tacflow.js";
import { isAsking } from "../state/store";

/** What the marks that are in view mean. Each entry is drawn as its mark is. */
export function Legend({
  lesson: { graph, figure, meanings },
  showsGraph,
  showsFigure,
}: {
  lesson: LessonView;
  showsGraph: boolean;
  showsFigure: boolean;
}): VNode {
  const blocks = showsGraph ? graph.blocks : [];
  const [lines, nodes] = [
    blocks.flatMap((block) => block.lines),
    (showsFigure && figure?.nodes) || [],
  ];
  const arrows = [...(showsGraph ? graph.arrows : []), ...((showsFigure && figure?.arrows) || [])];
  const members = blocks.flatMap(({ top, bottom }) =>
    [top, bottom].flatMap(({ set }) => set?.members ?? []),
  );
  const has = (tone: Tone): boolean =>
    [blocks, lines, nodes, arrows].some((all) => all.some((each) => each.tone === tone));
  const own = new Map(meanings);
  const entries: [isInView: boolean, look: string, meaning: string][] = [
    [has("current"), "current", own.get("current") ?? "this step"],
    [has("source"), "drawn-on", own.get("source") ?? "what it refers to"],
    [has("evidence"), "evidence", own.get("evidence") ?? "what the card is about"],
    [!isAsking.value && members.some(({ fresh }) => fresh), "member fresh", "new in this step"],
    [
      lines.some(({ pieces }) => pieces.some(({ role }) => role === "skipped")),
      "role-skipped",
      "removed",
    ],
    [arrows.some(({ faint }) => faint), "untaken", "an edge not known to run"],
    [blocks.some(({ shaded }) => shaded), "shaded", "the blocks in question"],
    [blocks.some(({ heat }) => heat), "hot", "more orange, more runs"],
    [showsGraph && graph.regions.length > 0, "looped", "a loop"],
    [
      showsFigure && !figure?.directed && arrows.some(({ dashed }) => dashed),
      "drawn-on",
      "a dashed edge is a move",
    ],
    [nodes.some(({ faint }) => faint), "faint", "not in the graph now"],
    [nodes.some(({ colour }) => typeof colour === "number"), "coloured", "a colour is a register"],
  ];
  const shown = entries.filter(([isInView]) => isInView);
  return (
    <p class="legend">
      {shown.length > 0 && <span class="unseen">Legend: </span>}
      {shown.map(([, look, meaning]) => (
        <span key={look} class={look}>
          {meaning}
        </span>
      ))}
    </p>
  );
}
