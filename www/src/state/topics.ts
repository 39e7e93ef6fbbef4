/** The lessons, and the topics in each. */

import type { Topic } from "#wasm/tacflow.js";

export interface TopicEntry {
  value: Topic;
  label: string;
  /** For a topic that is solved in passes, the order that follows its facts. */
  flows?: "forward" | "backward";
  /** Whether it has a worksheet of its own. */
  hasWorksheet?: boolean;
}

export interface LessonEntry {
  name: string;
  topics: [TopicEntry, ...TopicEntry[]];
}

const DATA_FLOW: LessonEntry = {
  name: "Data flow",
  topics: [
    { value: "liveness", label: "Live variables", flows: "backward", hasWorksheet: true },
    { value: "reaching", label: "Reaching definitions", flows: "forward", hasWorksheet: true },
    { value: "available", label: "Available expressions", flows: "forward", hasWorksheet: true },
    { value: "busy", label: "Very busy expressions", flows: "backward", hasWorksheet: true },
    { value: "constants", label: "Constant propagation", flows: "forward", hasWorksheet: true },
    { value: "nextUse", label: "Next use" },
  ],
};

export const LESSONS: LessonEntry[] = [
  { name: "Blocks", topics: [{ value: "blocks", label: "Blocks" }] },
  DATA_FLOW,
  {
    name: "Loops",
    topics: [
      { value: "dominators", label: "Dominators", flows: "forward" },
      { value: "frontiers", label: "Dominance frontiers" },
      { value: "postDominators", label: "Post-dominators" },
      { value: "loops", label: "Natural loops" },
      { value: "criticalEdges", label: "Critical edges" },
      { value: "frequencies", label: "Block frequencies" },
    ],
  },
  {
    name: "SSA",
    topics: [
      { value: "ssa", label: "Minimal SSA" },
      { value: "prunedSsa", label: "Pruned SSA" },
      { value: "operations", label: "Data-flow graphs" },
    ],
  },
  { name: "Paths", topics: [{ value: "paths", label: "Paths" }] },
  {
    name: "Registers",
    topics: [
      { value: "deadStores", label: "Dead stores" },
      { value: "liveRanges", label: "Live ranges" },
      { value: "colouring", label: "Colouring" },
    ],
  },
  { name: "Run", topics: [{ value: "run", label: "Run" }] },
];

const TOPICS = LESSONS.flatMap(({ topics }) => topics);

export const TOPIC_NAMES: Topic[] = TOPICS.map(({ value }) => value);

export function lessonOf(topic: Topic): LessonEntry {
  return LESSONS.find(({ topics }) => topics.some(({ value }) => value === topic)) ?? DATA_FLOW;
}

export function topicOf(topic: Topic): TopicEntry {
  return TOPICS.find(({ value }) => value === topic) ?? DATA_FLOW.topics[0];
}
