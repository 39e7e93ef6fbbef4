/** Going from one topic to another, and between learning and practising. */

import { batch } from "@preact/signals";

import type { TopicEntry } from "#wasm/tacflow.js";
import { begin, current } from "./documents";
import { bestFor } from "./examples";
import { stopPresenting } from "./presenting";
import { changeSyllabus, syllabus, text, topic } from "./store";

/** A program of the user's own stays. One topic's own example gives way to the next one's. */
export function openTopic(next: TopicEntry): void {
  if (next === topic.value) return;
  const { isOwn, link } = current.value;
  const [shown, example] = [bestFor(topic.value), bestFor(next)];
  batch(() => {
    const isExample = !isOwn && !link && text.value === shown.text && !syllabus.value.version;
    if (isExample && example !== shown)
      begin(example.text, { name: example.name }, example.trimmings);
    changeSyllabus({
      topic: next.name,
      stage: syllabus.value.stage && next.stages[0],
      follow: undefined,
    });
  });
}

export function learn(): void {
  stopPresenting();
  if (syllabus.value.stage) changeSyllabus({ topic: topic.value.name, stage: undefined });
}

export function practise(): void {
  stopPresenting();
  // Its questions are about the program as it is written.
  if (!syllabus.value.stage) changeSyllabus({ stage: topic.value.stages[0], version: 0 });
}
