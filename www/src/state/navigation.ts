/** Going from one topic to another, and between learning and practising. */

import { batch } from "@preact/signals";

import type { Stage, TopicEntry } from "#wasm/tacflow.js";
import { begin, current } from "./documents";
import { bestFor } from "./examples";
import { stopPresenting } from "./presenting";
import { changeSyllabus, notice, paper, syllabus, text, topic } from "./store";
import { OWN } from "./topics";

/** Where the practice of a topic starts. A paper has all of its questions at once. */
function firstStage({ name, stages }: TopicEntry): Stage | undefined {
  return paper.value?.topics.includes(name) ? "questions" : stages[0];
}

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
      stage: syllabus.value.stage && firstStage(next),
      follow: undefined,
    });
  });
}

/** Opens some rules as the user's own analysis. Those that they replace can be had back. */
export function openRules(rules: string): void {
  const earlier = syllabus.value.rules;
  changeSyllabus({ topic: OWN, rules, follow: undefined });
  if (!earlier || earlier === rules) return;
  const undo = (): void => {
    changeSyllabus({ rules: earlier });
    notice.value = undefined;
  };
  notice.value = { text: "These rules replace yours.", actions: [{ name: "Undo", run: undo }] };
}

export function learn(): void {
  stopPresenting();
  if (syllabus.value.stage) changeSyllabus({ topic: topic.value.name, stage: undefined });
}

export function practise(): void {
  stopPresenting();
  // Its questions are about the program as it is written.
  if (!syllabus.value.stage) changeSyllabus({ stage: firstStage(topic.value), version: 0 });
}
