/**
 * The programs that this browser keeps. `docs/formats.md` describes the format.
 *
 * Each part of each program has a key of its own, so that tabs do not write over one another.
 */

import * as v from "valibot";
import { ANSWERS } from "./answers";
import { DEFAULT_SETTINGS, parseSettings, type Work } from "./settings";
import { forget, hasRefused, keys, recall, remember } from "./storage";

/** A program keeps so many earlier texts, as far as they fit in so many characters. */
const MOST_VERSIONS = 8;
const MOST_VERSION_CHARACTERS = 500_000;
/** So many examples and links are kept although nothing has been done to them. */
const MOST_UNTOUCHED = 5;

const ABOUT = v.object({
  /** With none, a program goes by its first line. */
  name: v.optional(v.string()),
  firstLine: v.string(),
  /** When it was last opened or changed, in milliseconds. */
  used: v.number(),
  /** Whether it holds anything that an example, an exercise or a link cannot give again. */
  isOwn: v.boolean(),
  /** The fragment of the link that it came from. */
  link: v.optional(v.string()),
});
const VERSIONS = v.array(v.object({ text: v.string(), replaced: v.number() }));

export type Entry = v.InferOutput<typeof ABOUT> & { id: string };
export type Version = v.InferOutput<typeof VERSIONS>[number];

type Part = keyof Work | "about" | "versions";

function key(id: string, part: Part): string {
  return `v2.${id}.${part}`;
}

function parsed<T>(id: string, part: Part, schema: v.GenericSchema<T>): T | undefined {
  return recall(key(id, part), (json) => v.parse(schema, JSON.parse(json)));
}

export function newEntry(about: Partial<Entry>): Entry {
  const id = crypto.getRandomValues(new BigUint64Array(1)).join();
  return { id, firstLine: "", used: Date.now(), isOwn: false, ...about };
}

export function nameOf({ name, firstLine }: Entry): string {
  return name || firstLine || "An empty program";
}

export function firstLineOf(text: string): string {
  return /\S.{0,47}/u.exec(text)?.[0].trim() ?? "";
}

export function entryOf(id: string): Entry | undefined {
  const about = parsed(id, "about", ABOUT);
  return about && { ...about, id };
}

/** Every program, from the one that was used last. */
export function entries(): Entry[] {
  const ids = keys().flatMap((each) => /^v2\.(\d+)\.text$/.exec(each)?.[1] ?? []);
  // Damage to what is known about a program must not hide the program.
  const found = ids.map((id) => entryOf(id) ?? newEntry({ id, used: 0, isOwn: true }));
  return found.sort((a, b) => b.used - a.used);
}

export function workOf(id: string): Work | undefined {
  const text = recall(key(id, "text"), String);
  if (text === undefined) return undefined;
  const settings = recall(key(id, "settings"), (json) => parseSettings(JSON.parse(json)));
  return {
    text,
    settings: settings ?? DEFAULT_SETTINGS,
    answers: parsed(id, "answers", ANSWERS) ?? [],
  };
}

/** Stores some parts of a program. Returns whether they will outlast the tab. */
export function store({ id, ...about }: Entry, parts: Partial<Work>): boolean {
  const stored = Object.entries({ ...parts, about }).map(([part, value]) =>
    remember(key(id, part as Part), typeof value === "string" ? value : JSON.stringify(value)),
  );
  return stored.every(Boolean);
}

/** Whether a program's text, settings and answers will all outlast the tab. */
export function isStored(id: string): boolean {
  const parts: Part[] = ["text", "settings", "answers"];
  return keys().includes(key(id, "text")) && !parts.some((part) => hasRefused(key(id, part)));
}

/** A program's earlier texts, from the latest. */
export function versionsOf(id: string): Version[] {
  return parsed(id, "versions", VERSIONS) ?? [];
}

export function addVersion(id: string, text: string): void {
  const others = versionsOf(id).filter((version) => version.text !== text);
  let room = MOST_VERSION_CHARACTERS;
  const fits = (version: Version): boolean => {
    room -= version.text.length;
    return room >= 0;
  };
  const versions = [{ text, replaced: Date.now() }, ...others].slice(0, MOST_VERSIONS).filter(fits);
  if (versions.length > 0) remember(key(id, "versions"), JSON.stringify(versions));
}

export function remove(id: string): void {
  for (const each of keys()) if (each.startsWith(`v2.${id}.`)) forget(each);
}

export function dropUntouched(): void {
  const untouched = entries().filter(({ isOwn }) => !isOwn);
  for (const { id } of untouched.slice(MOST_UNTOUCHED)) remove(id);
}
