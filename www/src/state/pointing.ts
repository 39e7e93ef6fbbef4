/**
 * Point at or focus something, and it lights up in every pane.
 *
 * An element's `data-is` lists what it shows, in the wasm's words: `b3 s7`, `v:sum`. Pointing at
 * it lights those, or else what its `data-points` lists. One style rule does the lighting.
 */

import { computed, signal } from "@preact/signals";
import { answer } from "./store";

const [sheet, picks] = [new CSSStyleSheet(), new CSSStyleSheet()];
/** The words for what is lit. */
export const lit = signal<string[]>([]);
/** The set that the pointer is on. */
export const pointedSet = signal<Element | undefined>(undefined);

export function pointAt(links: string): void {
  // Blocks come first, so that a statement or a variable stands out within its block.
  const words = links.split(" ").filter(Boolean).sort();
  if (words.join() === lit.peek().join()) return;
  lit.value = words;
  const rule = (word: string): string => {
    const tint = word.startsWith("b") ? "--pointed-block" : "--pointed";
    return `[data-is~="${CSS.escape(word)}"] { background-image: var(${tint}) !important; --wire: var(--accent) !important }`;
  };
  sheet.replaceSync(words.map(rule).join("\n"));
}

/** Outlines what an answer has picked. */
export function showPicked(links: string[]): void {
  const rule = (link: string): string =>
    `:is(.graph, .source) [data-is~="${CSS.escape(link)}"] { outline: 2px solid var(--accent); outline-offset: -1px; --wire: var(--accent) }`;
  picks.replaceSync(links.map(rule).join("\n"));
}

export function startPointing(): void {
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet, picks];
  const follow = ({ target }: Event): void => {
    if (!(target instanceof Element)) return;
    pointedSet.value = target.closest(".set, .inline-set") ?? undefined;
    const element = target.closest("[data-is], [data-points]");
    pointAt(element?.getAttribute("data-points") ?? element?.getAttribute("data-is") ?? "");
  };
  // In another topic, or under other conventions, the same words can name other statements.
  const topic = computed(() => answer.value?.request.syllabus?.topic);
  const options = computed(() => answer.value?.program.options);
  for (const shown of [topic, options]) shown.subscribe(() => pointAt(""));
  document.addEventListener("pointerover", follow);
  document.addEventListener("focusin", follow);
  // A finger "leaves" when it lifts, but what it tapped should stay lit.
  document.documentElement.addEventListener("mouseleave", () => pointAt(""));
}
