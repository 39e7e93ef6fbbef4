/** How this browser likes the page. Unlike settings, none of it travels in a share link. */

import { effect, type Signal, signal } from "@preact/signals";
import * as v from "valibot";
import { GRAPH_VIEW } from "./settings";
import { recall, remember } from "./storage";

export function preference<T>(
  key: string,
  schema: v.GenericSchema<T>,
  initial: NoInfer<T>,
): Signal<T> {
  const value = signal(recall(key, (stored) => v.parse(schema, JSON.parse(stored))) ?? initial);
  effect(() => void remember(key, JSON.stringify(value.value)));
  return value;
}

const share = v.pipe(v.number(), v.minValue(10), v.maxValue(60));

export const theme = preference("theme", v.picklist(["system", "light", "dark"]), "system");
export const stepsPerSecond = preference("speed", v.picklist([0.5, 1, 2, 5]), 1);
/** Whether, in a presentation, one click asks and the next reveals. */
export const asksFirst = preference("ask", v.boolean(), false);
export const usualView = preference("graph", GRAPH_VIEW, "column");
/** Whether the visitor has stepped through a lesson or brought a program, and so needs no welcome. */
export const hasBegun = preference("begun", v.boolean(), false);
export const foldedAtDesk = preference(
  "folded",
  v.array(v.picklist(["source", "graph", "explanation"])),
  [],
);
/** The side panes' widths, in percent of the window's. */
export const sourceWidth = preference("source-width", share, 25);
export const explanationWidth = preference("explanation-width", share, 38);
