/** Work for a whole class, done a few students at a time so that it can show its progress. */

import { type Signal, signal } from "@preact/signals";

import type { Task } from "#wasm/tacflow.js";
import { perform } from "../../engine/tasks";

const AT_A_TIME = 20;

export const CLASS_FILE = "class.json";

/** The file of the class that was last set or given, for as long as this page is open. */
export const classFile: Signal<string | undefined> = signal(undefined);

/** What a task makes, as JSON. It has nothing to do with the program on the page. */
export async function ask<T>(task: Task): Promise<T> {
  return JSON.parse(await perform({ text: "", options: {} }, {}, task));
}

/** How many are done, of how many. */
export type Tally = [done: number, all: number];

/** Does the `work` for `all` so many. It stops with an error once `tell` does. */
export async function inBatches<T>(
  all: number,
  work: (range: { start: number; end: number }) => Promise<T[]>,
  tell: (tally: Tally) => void,
): Promise<T[]> {
  const made: T[] = [];
  for (let start = 0; start < all; start += AT_A_TIME) {
    tell([start, all]);
    made.push(...(await work({ start, end: Math.min(all, start + AT_A_TIME) })));
  }
  return made;
}
