/** How practice has gone in this browser, and which topics to practise next. */

import * as v from "valibot";

import catalogue from "#catalogue";
import type { QuestionView } from "#wasm/tacflow.js";
import { current } from "../../state/documents";
import { preference } from "../../state/preferences";
import { attempts, syllabus } from "../../state/store";

/** So many of a topic's latest exercises count. */
const REMEMBERED = 5;
const TOPICS_IN_A_PAPER = 3;
/** The weight of a topic that went perfectly. One that went as badly as can be has 1 more. */
const LEAST_WEIGHT = 0.1;

const RESULT = v.object({ exercise: v.string(), share: v.number() });

/** For each topic, the share of each exercise that was right when it was first checked. */
export const results = preference("results", v.record(v.string(), v.array(RESULT)), {});

/** Notes how an exercise went, once all of it has been checked. An answer that was shown is not right. */
export function record(topic: string, questions: QuestionView[]): void {
  const exercise = `${current.peek().id} ${syllabus.peek().stage}`;
  const earlier = results.peek()[topic] ?? [];
  const isChecked = questions.every(({ isRight }) => typeof isRight === "boolean");
  if (questions.length === 0 || !isChecked || earlier.some((it) => it.exercise === exercise))
    return;
  const isOwn = ({ id, isRight, hints }: QuestionView): boolean =>
    !!isRight && (attempts.peek().get(id)?.hints ?? 0) < hints;
  const result = { exercise, share: questions.filter(isOwn).length / questions.length };
  results.value = { ...results.peek(), [topic]: [...earlier, result].slice(-REMEMBERED) };
}

/** The mean share of a topic's latest exercises, if it has had any. */
export function standing(topic: string): number | undefined {
  const shares = results.value[topic]?.map(({ share }) => share) ?? [];
  return shares.length > 0 ? shares.reduce((a, b) => a + b) / shares.length : undefined;
}

/**
 * Some topics, in the order of a course. They are drawn from those that have been tried, the worse the
 * likelier, and any places that are left go to the first that have not.
 */
export function mixedTopics(): string[] {
  const names = catalogue.topics.filter(({ stages }) => stages.length > 0).map(({ name }) => name);
  // The largest of such keys are a sample by weight (Efraimidis and Spirakis).
  const keys = names.map((name, place) => {
    const share = standing(name);
    return {
      name,
      key: share === undefined ? -place : Math.random() ** (1 / (LEAST_WEIGHT + 1 - share)),
    };
  });
  const drawn = keys.toSorted((a, b) => b.key - a.key).slice(0, TOPICS_IN_A_PAPER);
  return names.filter((name) => drawn.some((each) => each.name === name));
}
