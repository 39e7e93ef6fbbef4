/** Which parts of the page are open. */

import { computed, type ReadonlySignal, signal } from "@preact/signals";

import { foldedAtDesk } from "./preferences";
import { isEmbedded, isPresenting, syllabus, topic } from "./store";

export type Pane = (typeof foldedAtDesk.value)[number];

export const isHelpOpen = signal(false);
export const isRunOpen = signal(false);
/** A file that has been picked or dropped, or a folder. */
export type Dropped = File | FileSystemDirectoryEntry;
/** While marks are on show, the answer files that they are for. */
export const filesToMark = signal<Dropped[] | undefined>(undefined);
/** While a class is being set, the roster if it came as a file. */
export const assigning = signal<{ roster?: File } | undefined>(undefined);

const foldedOnShow = signal<Pane[] | undefined>(undefined);
const isOnShow = computed(() => isPresenting.value || isEmbedded);

/** Before a class or inside another page, the graph has the code. Finding leaders takes the listing. */
export const folded: ReadonlySignal<Pane[]> = computed(() => {
  if (!isOnShow.value) return foldedAtDesk.value;
  return (
    foldedOnShow.value ?? (syllabus.value.stage || topic.value.name === "blocks" ? [] : ["source"])
  );
});

export function toggle(pane: Pane): void {
  const others = folded.value.filter((other) => other !== pane);
  (isOnShow.value ? foldedOnShow : foldedAtDesk).value = folded.value.includes(pane)
    ? others
    : [...others, pane];
}
