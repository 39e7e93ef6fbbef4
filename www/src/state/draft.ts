/**
 * Keeps the work across reloads.
 *
 * The user's own draft is in local storage. Work that came from a link is kept for its tab alone,
 * so opening a link, and even editing what it holds, never touches the draft.
 */

import { batch, effect, signal } from "@preact/signals";
import { FIRST_EXAMPLE } from "./examples";
import { LinkError, workIn } from "./link";
import { FORMAT_VERSION, parseSettings, type Work } from "./settings";
import { recall, remember, type Shelf } from "./storage";
import { currentWork, notice, replaceWork, settings, text } from "./store";

const SAVE_AFTER_MS = 250;
const TEXT = `v${FORMAT_VERSION}.text`;
const SETTINGS = `v${FORMAT_VERSION}.settings`;

const FIRST_WORK: Work = {
  text: FIRST_EXAMPLE.text,
  settings: parseSettings({ syllabus: { inputs: FIRST_EXAMPLE.inputs } }),
};

/** Whether the work on show came from a link. */
export const isFromLink = signal(false);

/** What the shelf in use already holds. */
let saved: Partial<Work> = {};

function stored(shelf: Shelf): Work {
  return {
    text: recall(shelf, TEXT, String) ?? FIRST_WORK.text,
    settings:
      recall(shelf, SETTINGS, (json) => parseSettings(JSON.parse(json))) ?? FIRST_WORK.settings,
  };
}

/** Text and settings are saved apart, so stepping in one tab cannot undo typing in another. */
function save(): void {
  const shelf = isFromLink.peek() ? "sessionStorage" : "localStorage";
  const work = currentWork();
  if (work.settings !== saved.settings) remember(shelf, SETTINGS, JSON.stringify(work.settings));
  if (work.text !== saved.text && !remember(shelf, TEXT, work.text)) {
    notice.value = {
      text: "This browser will not store this text, so it will not survive a reload.",
      isError: true,
    };
  }
  saved = work;
}

function show(work: Work, fromLink: boolean): void {
  save();
  saved = fromLink ? {} : work;
  batch(() => {
    isFromLink.value = fromLink;
    replaceWork(work);
  });
}

/** Takes the link out of the address. The browser's Back button returns to it. */
function leaveLink(): void {
  history.pushState(null, "", location.pathname + location.search);
}

export function returnToDraft(): void {
  leaveLink();
  show(stored("localStorage"), false);
}

/** Makes the work from a link the user's own draft. */
export function keepAsDraft(): void {
  const [draft, work] = [stored("localStorage"), currentWork()];
  returnToDraft();
  replaceWork(work);
  notice.value = {
    text: "This is now your draft.",
    actions: [{ name: "Undo", run: () => replaceWork(draft) }],
  };
}

/** Shows what the address names: a link's work, or else the draft. */
async function followAddress(): Promise<void> {
  const fragment = location.hash;
  // The latest edit may still be waiting, and what is stored is about to be read.
  save();
  try {
    if (fragment.length <= 1) {
      show(stored("localStorage"), false);
    } else if (recall("sessionStorage", "link", String) === fragment) {
      show(stored("sessionStorage"), true);
    } else {
      show(await workIn(fragment), true);
      save();
      const isKept = recall("sessionStorage", TEXT, String) === text.value;
      remember("sessionStorage", "link", isKept ? fragment : "");
    }
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    show(stored("localStorage"), false);
    notice.value = { text: `${error.message} Your own draft is shown instead.`, isError: true };
  }
}

/** Inside another page, the address alone says what to show, and nothing is stored. */
export async function showEmbeddedWork(): Promise<void> {
  try {
    replaceWork(location.hash ? await workIn(location.hash) : FIRST_WORK);
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    notice.value = { text: error.message, isError: true };
  }
}

export async function startKeepingWork(): Promise<void> {
  saved = currentWork();
  await followAddress();
  addEventListener("hashchange", followAddress);
  addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", save);
  effect(() => {
    void [text.value, settings.value];
    const timer = setTimeout(save, SAVE_AFTER_MS);
    return () => clearTimeout(timer);
  });
}
