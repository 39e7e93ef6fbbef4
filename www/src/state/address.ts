/** The address and the Back button. Each entry of the tab's history names a kept program. */

import { computed, effect } from "@preact/signals";
import catalogue from "#catalogue";
import { current, open, save, show, startSaving } from "./documents";
import { FIRST_EXAMPLE } from "./examples";
import { type Entry, entries, newEntry, workOf } from "./library";
import { LinkError, workIn } from "./link";
import { migrate } from "./migration";
import { openTopic } from "./navigation";
import { parseSettings } from "./settings";
import { isEmbedded, notice, selection } from "./store";

/** Shows the program that was used last, of those that came from no link. */
export function showDraft(): void {
  const draft = isEmbedded ? undefined : entries().find(({ link }) => !link);
  if (draft && open(draft)) return;
  const { name, text, trimmings } = FIRST_EXAMPLE;
  show(newEntry({ name }), {
    text,
    settings: parseSettings({ syllabus: trimmings }),
    answers: [],
  });
}

/** The copy of a link's program that has been edited or answered, if there is one. */
export function ownCopyOf(link: string): Entry | undefined {
  return entries().find((entry) => entry.link === link && entry.isOwn);
}

/** Shows a link's program as it was shared. Any edited copy stays in the library. */
export async function showOriginal(link: string): Promise<void> {
  const { selection: picked, ...original } = await workIn(link);
  // Tabs that open one link share one copy of it.
  const untouched = entries().find((entry) => entry.link === link && !entry.isOwn);
  show(untouched ?? newEntry({ link }), original);
  selection.value = picked;
}

/** Inside another page the program must be the author's, and only the answers are the visitor's. */
async function showLink(link: string): Promise<void> {
  const own = ownCopyOf(link);
  const fits = own && (!isEmbedded || workOf(own.id)?.text === (await workIn(link)).text);
  if (fits) open(own);
  else await showOriginal(link);
}

/** Makes the address name the program on show. With `isStep`, Back returns to what it named. */
function point(isStep: boolean): void {
  const { id, link = "" } = current.peek();
  const address = location.pathname + location.search + link;
  if (isStep) history.pushState({ id }, "", address);
  else history.replaceState({ id }, "", address);
}

/** Shows what the address names. If that is only a topic, or a damaged link, `instead` is called. */
async function follow(instead: () => void): Promise<void> {
  save();
  const link = location.hash;
  // Opening the address that is already there keeps its state, but asks for the link afresh.
  const wanted = history.state?.id === current.peek().id ? undefined : history.state?.id;
  const kept = entries().find(({ id }) => id === wanted);
  const topic = catalogue.topics.find(({ name }) => link === `#topic=${name}`);
  try {
    if (topic) {
      instead();
      openTopic(topic);
    } else if (kept) open(kept);
    else if (link) await showLink(link);
    else showDraft();
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    instead();
    notice.value = { text: error.message, isError: true };
  }
  point(false);
}

export async function startKeepingWork(): Promise<void> {
  if (!isEmbedded) migrate();
  await follow(showDraft);
  startSaving();
  addEventListener("popstate", () => void follow(() => undefined));
  const id = computed(() => current.value.id);
  effect(() => {
    void id.value;
    point((current.peek().link ?? "") !== location.hash);
  });
}
