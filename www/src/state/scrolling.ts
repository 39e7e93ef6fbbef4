/** Each pane says here what it has in view. A new answer is asked for only if the last lacks that. */

import type { Rect } from "#wasm/tacflow.js";
import { answer, inView, lesson, type Range, scrolls } from "./store";

/** An answer is asked for a little before it is needed: by this share of the graph's view, and so many lines. */
const GRAPH_AHEAD = 0.04;
const LINES_AHEAD = 3;

function askUnless(isCovered: boolean): void {
  if (!isCovered) scrolls.value = scrolls.peek() + 1;
}

function holds(outer: Range, start: number, end: number): boolean {
  return start >= end || (outer.start <= start && end <= outer.end);
}

export function lookAtGraph(viewport: Rect): void {
  inView.viewport = viewport;
  const covers = lesson.peek()?.graph.covers;
  if (!covers) return;
  const ahead = GRAPH_AHEAD * viewport.height;
  const along = (start: "x" | "y", size: "width" | "height"): boolean =>
    holds(
      { start: covers[start], end: covers[start] + covers[size] },
      viewport[start] - ahead,
      viewport[start] + viewport[size] + ahead,
    );
  askUnless(along("x", "width") && along("y", "height"));
}

export function lookAtRows(rows: Range): void {
  inView.rows = rows;
  const table = lesson.peek()?.table;
  if (!table) return;
  const covers = { start: table.firstRow, end: table.firstRow + table.rows.length };
  askUnless(holds(covers, rows.start, Math.min(rows.end, table.rowCount)));
}

export function lookAtLines(lines: Range): void {
  inView.lines = lines;
  const covers = answer.peek()?.screen.editor.covers;
  if (covers)
    askUnless(holds(covers, Math.max(1, lines.start - LINES_AHEAD), lines.end + LINES_AHEAD));
}
