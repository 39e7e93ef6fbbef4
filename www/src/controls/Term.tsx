import type { VNode } from "preact";

import { topic } from "../state/store";
import { Menu } from "./Menu";

/** What a heading means in the current topic, if it is one of its terms. */
export function meaningOf(word: string): string | undefined {
  return topic.value.terms.find(([term]) => term === word)?.[1];
}

/** A heading, which explains itself to a pointer, a finger or a key. */
export function Term({ word }: { word: string }): VNode {
  const meaning = meaningOf(word);
  if (!meaning) return <>{word}</>;
  return (
    <Menu label={word} title={meaning} class="term">
      {() => <p class="meaning">{meaning}</p>}
    </Menu>
  );
}
