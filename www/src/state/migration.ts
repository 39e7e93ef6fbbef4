/** Format 1 had one draft in local storage, and the edits to one link in session storage. */

import * as v from "valibot";
import { ANSWERS, type Answer } from "./answers";
import { FIRST_EXAMPLE } from "./examples";
import { firstLineOf, newEntry, store } from "./library";
import { DEFAULT_SETTINGS, parseSettings } from "./settings";
import { attempt } from "./storage";

const [TEXT, SETTINGS, LINK] = ["tacflow.v1.text", "tacflow.v1.settings", "tacflow.link"];
const ATTEMPTS = v.object({ attempts: v.array(v.tuple([v.string(), v.looseObject({})])) });

export function migrate(): void {
  attempt(() => moveOutOf(localStorage));
  attempt(() => moveOutOf(sessionStorage));
}

function answersIn(settings: unknown): Answer[] {
  const { attempts } = v.parse(ATTEMPTS, settings);
  return v.parse(
    ANSWERS,
    attempts.map(([question, typed]) => ({ ...typed, question })),
  );
}

function moveOutOf(shelf: Storage): void {
  const [ownText, json] = [shelf.getItem(TEXT), shelf.getItem(SETTINGS)];
  if (ownText === null && json === null) return;
  const text = ownText ?? FIRST_EXAMPLE.text;
  const stored: unknown = attempt(() => JSON.parse(json ?? ""));
  const settings = attempt(() => parseSettings(stored)) ?? DEFAULT_SETTINGS;
  const answers = attempt(() => answersIn(stored)) ?? [];
  const link = shelf.getItem(LINK) || undefined;
  const entry = newEntry({ firstLine: firstLineOf(text), isOwn: true, link });

  // There may be no room for two copies, so the old one goes first, and returns if it has to.
  shelf.removeItem(TEXT);
  if (store(entry, { text, settings, answers })) shelf.removeItem(SETTINGS);
  else shelf.setItem(TEXT, text);
}
