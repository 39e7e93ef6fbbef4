/** The registry's topics, in their groups. */

import catalogue from "#catalogue";
import type { TopicEntry } from "#wasm/tacflow.js";

export const GROUPS: string[] = [...new Set(catalogue.topics.map(({ group }) => group))];

export function topicOf(name: string): TopicEntry {
  const topic = catalogue.topics.find((each) => each.name === name);
  if (!topic) throw new Error(`there is no topic ${name}`);
  return topic;
}

export function topicsIn(group: string): TopicEntry[] {
  return catalogue.topics.filter((each) => each.group === group);
}
