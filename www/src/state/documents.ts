/**
 * Which of the kept programs is on show, and saving it.
 *
 * Nothing puts one program in place of another. A paste, an example, a file or a link opens a
 * program of its own, and the one that was on show stays in the library.
 */

import { batch, effect, type Signal, signal } from "@preact/signals";
import { areSame } from "./answers";
import * as library from "./library";
import { type Entry, newEntry } from "./library";
import { forAnotherProgram, type Trimmings, type Work } from "./settings";
import {
  adjustSyllabus,
  answers,
  currentWork,
  edit,
  isEmbedded,
  notice,
  openingPosition,
  replaceWork,
  settings,
  text,
} from "./store";

const SAVE_AFTER_MS = 250;
/** While a text is being edited, an earlier version is kept so often. */
const VERSION_EVERY_MS = 5 * 60_000;

export const current: Signal<Entry> = signal(newEntry({}));

/** The work as it was opened or last saved. */
let saved: Work | undefined;
let lastVersionAt = 0;
/** The program that was on show before this one took its place in the editor. */
let replaced: Entry | undefined;

/** Whether at least half of the lines of `before` are in `after`. */
function resembles(before: string, after: string): boolean {
  const lines = (whole: string): string[] => whole.match(/\S.*\S|\S/g) ?? [];
  const [old, kept] = [lines(before), new Set(lines(after))];
  return 2 * old.filter((line) => kept.has(line)).length >= old.length;
}

function hasSameContent(a: Work, b: Work): boolean {
  const [ours, theirs] = [a, b].map(({ settings }) => settings.syllabus.rival);
  return a.text === b.text && ours === theirs && areSame(a.answers, b.answers);
}

/** Stores the `changed` parts of the work, or all of it if any is not safely stored. */
function write(work: Work, changed: Partial<Work>): void {
  const parts = library.isStored(current.peek().id) ? changed : work;
  const firstLine = library.firstLineOf(work.text);
  current.value = { ...current.peek(), firstLine, used: Date.now() };
  saved = work;
  const { isOwn } = current.peek();
  // Inside another page, merely looking leaves no trace.
  if ((isOwn || !isEmbedded) && !library.store(current.peek(), parts) && isOwn) {
    notice.value = {
      text: "This browser will not store this program, so it will not survive a reload.",
      isError: true,
    };
  }
}

export function save(): void {
  const [work, before] = [currentWork(), saved];
  if (!before) return;
  const { id } = current.peek();
  const stored = library.workOf(id);
  if (hasSameContent(work, before)) {
    if (work.settings === before.settings) return;
    current.value = library.entryOf(id) ?? current.peek();
    write(work, { settings: work.settings });
    return;
  }
  // If another tab has changed it unnoticed, each keeps its own.
  const isForked = stored && !hasSameContent(stored, before);
  current.value = { ...current.peek(), isOwn: true, id: isForked ? newEntry({}).id : id };
  write(work, work);
  const isDue = Date.now() - lastVersionAt > VERSION_EVERY_MS || !resembles(before.text, work.text);
  if (isDue && before.text.trim() && before.text !== work.text) {
    library.addVersion(current.peek().id, before.text);
    lastVersionAt = Date.now();
  }
}

/** Shows a program, and makes it the one that was used last. */
export function show(entry: Entry, work: Work): void {
  save();
  [replaced, lastVersionAt] = [undefined, 0];
  batch(() => {
    current.value = entry;
    replaceWork(work);
    write(work, { settings: work.settings });
  });
  library.dropUntouched();
}

/** Shows a kept program. Returns whether there is such a one. */
export function open(entry: Entry): boolean {
  save();
  const work = library.workOf(entry.id);
  if (work) show(library.entryOf(entry.id) ?? entry, work);
  return !!work;
}

/** Shows a new program under the same conventions. */
export function begin(program: string, about: Partial<Entry>, trimmings: Trimmings = {}): void {
  save();
  const [before, inherited] = [current.peek(), forAnotherProgram(settings.peek())];
  const syllabus = { ...inherited.syllabus, ...trimmings };
  const fresh = { ...inherited, syllabus, position: openingPosition() };
  show(newEntry(about), { text: program, settings: fresh, answers: [] });
  replaced = before;
}

/** Goes back to the program that the current one took the place of, if it did. */
export function undoBeginning(): boolean {
  return !!replaced && open(replaced);
}

/** An edit that left nothing of the text. It gives another program, unless the two are alike. */
export function overwrite(typed: string): void {
  const [before, blank] = [text.peek(), current.peek()];
  const cut = !before.trim() && replaced && library.workOf(replaced.id);
  if (cut && resembles(cut.text, typed) && undoBeginning()) {
    // The whole text was cut, and is being pasted back.
    if (library.versionsOf(blank.id).length === 0) library.remove(blank.id);
    edit(typed);
  } else if (before.trim().length <= 1 || resembles(before, typed)) edit(typed);
  else begin(typed, { isOwn: true });
}

export function rename(name: string): void {
  save();
  current.value = { ...current.peek(), name, isOwn: true };
  write(currentWork(), {});
}

/** Keeps the text as an earlier version, before something takes part of it away. */
export function keepVersion(): void {
  library.addVersion(current.peek().id, text.peek());
}

export function restore(earlier: string): void {
  keepVersion();
  edit(earlier);
}

/** Takes up what another tab has done to the same program, unless this tab has changes of its own. */
function followOtherTabs(): void {
  const stored = library.workOf(current.peek().id);
  if (!saved || !stored || !hasSameContent(currentWork(), saved)) return;
  current.value = library.entryOf(current.peek().id) ?? current.peek();
  if (hasSameContent(stored, saved)) return;
  adjustSyllabus({ rival: stored.settings.syllabus.rival });
  saved = { ...stored, settings: settings.peek() };
  if (saved.text === text.peek()) answers.value = saved.answers;
  else replaceWork(saved);
}

export function startSaving(): void {
  addEventListener("storage", followOtherTabs);
  addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", save);
  effect(() => {
    void [text.value, settings.value, answers.value];
    const timer = setTimeout(save, SAVE_AFTER_MS);
    return () => clearTimeout(timer);
  });
}
