/** The registry's topics. */

import catalogue from "#catalogue";
import type { Stage, TopicEntry } from "#wasm/tacflow.js";

export function topicOf(name: string): TopicEntry {
  const topic = catalogue.topics.find((each) => each.name === name);
  if (!topic) throw new Error(`there is no topic ${name}`);
  return topic;
}

export const PIPELINE: TopicEntry | undefined = catalogue.topics.find((each) => each.isPipeline);

/** The name of the topic that solves the user's own rules. */
export const OWN = "own";

/** The topic so many places on from `topic`, in the order of a course. */
export function neighbour(topic: TopicEntry, places: number): TopicEntry | undefined {
  return catalogue.topics[catalogue.topics.indexOf(topic) + places];
}

/** The topics that have every word of `query`. The sooner a topic's description has them, the sooner it comes. */
export function search(query: string): TopicEntry[] {
  // A word's first letters are enough, which forgives its ending and most slips.
  const words = (query.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).map((word) => word.slice(0, 5));
  const places = ({ title, keywords, group }: TopicEntry): number[] =>
    words.map((word) =>
      title.toLowerCase().includes(word) ? 0 : ` ${keywords} ${group}`.toLowerCase().indexOf(word),
    );
  const found = catalogue.topics.filter((topic) => !places(topic).includes(-1));
  return found.toSorted((a, b) => Math.max(0, ...places(a)) - Math.max(0, ...places(b)));
}

/** The topic that a stage of practice belongs to. */
export function topicAsking(stage: Stage): TopicEntry {
  return catalogue.topics.find(({ stages }) => stages.includes(stage)) ?? topicOf("liveness");
}
