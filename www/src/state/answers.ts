/** What has been typed in practice. Each answer stays with the block that it was typed for. */

import * as v from "valibot";
import type { Attempt } from "#wasm/tacflow.js";

/** The graph that questions are about. */
export interface Graph {
  function: string;
  blocks: number;
  /** The first block's number, unless the listing names its blocks. */
  firstBlock?: number;
}

/** An attempt at a question such as `in(B2)` or `frontiers: DF(B2)`, with as much as is known of its graph. */
export interface Answer extends Required<Attempt>, Partial<Graph> {
  question: string;
}

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0), v.maxValue(1e6));

export const ANSWERS: v.GenericSchema<Answer[]> = v.array(
  v.object({
    question: v.string(),
    text: v.string(),
    checked: v.boolean(),
    hints: count,
    function: v.optional(v.string()),
    blocks: v.optional(count),
    firstBlock: v.optional(count),
  }),
);

const BLANK: Required<Attempt> = { text: "", checked: false, hints: 0 };

export function areSame(a: Answer[], b: Answer[]): boolean {
  // The schema puts the fields in one order.
  return JSON.stringify(v.parse(ANSWERS, a)) === JSON.stringify(v.parse(ANSWERS, b));
}

/**
 * With another number of blocks, a name means another block. Leaders are lines, and stay. An answer
 * to a question that names its topic may be any text, so it cannot be renumbered.
 */
function isAbout(answer: Answer, graph: Graph): boolean {
  const hasSameBlocks =
    (answer.blocks ?? graph.blocks) === graph.blocks &&
    (answer.firstBlock === graph.firstBlock || !answer.question.includes(": "));
  return (
    (answer.function ?? graph.function) === graph.function &&
    (hasSameBlocks || answer.question === "leaders")
  );
}

/** The same answer, with its blocks numbered as those of `graph` are. */
function renumbered(answer: Answer, graph: Graph): Answer {
  const shift = (graph.firstBlock ?? Number.NaN) - (answer.firstBlock ?? Number.NaN);
  const moved = (words: string, numbers: RegExp): string =>
    shift ? words.replace(numbers, (number) => String(Number(number) + shift)) : words;
  const { question, text } = answer;
  return {
    ...answer,
    ...graph,
    question: moved(question, /(?<=\(B)\d+/),
    text: question.startsWith("dom(") ? moved(text, /\d+/g) : text,
  };
}

/** The answers about `graph`, by question. */
export function answersAbout(answers: Answer[], graph: Graph): Map<string, Answer> {
  const own = answers.filter((answer) => isAbout(answer, graph));
  return new Map(own.map((each) => renumbered(each, graph)).map((each) => [each.question, each]));
}

/** Whether some answers for the same function are about a graph with other blocks. */
export function hasOthers(answers: Answer[], graph: Graph): boolean {
  return answers.some(
    (each) => each.function === graph.function && each.text && !isAbout(each, graph),
  );
}

/** All the answers, after `changes` to some `questions` about `graph`. */
export function amended(
  answers: Answer[],
  graph: Graph,
  questions: string[],
  changes: Attempt,
): Answer[] {
  const own = answersAbout(answers, graph);
  for (const question of questions)
    own.set(question, { ...BLANK, ...graph, question, ...own.get(question), ...changes });
  return [...answers.filter((answer) => !isAbout(answer, graph)), ...own.values()];
}
