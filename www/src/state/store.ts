/** All of the page's state. Components read these signals, and draw what the wasm last answered. */

import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type {
  LessonView,
  Options,
  Position,
  Rect,
  Request,
  Selection,
  Status,
  Summary,
  TopicEntry,
} from "#wasm/tacflow.js";
import { Client, type Outcome } from "../engine/client";
import type { Program } from "../engine/protocol";
import { type Answer, answersAbout, type Graph } from "./answers";
import { foldedAtDesk, usualView } from "./preferences";
import { DEFAULT_SETTINGS, type GraphView, type Settings, type Work } from "./settings";
import { OWN, topicAsking, topicOf } from "./topics";

export interface Range {
  start: number;
  end: number;
}

/** Something to tell the user, perhaps with things to do about it. */
export interface Notice {
  text: string;
  isError?: boolean;
  actions?: { name: string; run(): void }[];
}

const PATIENCE_MS = 150;

export const isEmbedded: boolean = new URLSearchParams(location.search).has("embed");

export const text = signal("");
export const settings = signal<Settings>(DEFAULT_SETTINGS);
export const answers = signal<Answer[]>([]);
export const selection = signal<Selection | undefined>(undefined);
export const notice = signal<Notice | undefined>(undefined);
export const showsEffects = signal(false);
export const isComparing = signal(false);
export const isPresenting = signal(false);
/** In a presentation, the position whose next step has been asked and is not yet revealed. */
export const askedAt = signal<Position | undefined>(undefined);
/** Goes up when one program replaces another, as opposed to being edited. */
export const arrivals = signal(0);

/** What each pane has scrolled into view. It goes with every request, and prompts none itself. */
export const inView: { viewport: Rect; rows: Range; lines: Range } = {
  viewport: { x: -800, y: -200, width: 2000, height: 1600 },
  rows: { start: 0, end: 20 },
  lines: { start: 1, end: 50 },
};
/** Goes up when a pane scrolls to something that the last answer does not describe. */
export const scrolls = signal(0);
/** The blocks that are listed, if the graph is being read as a list. */
export const listed = signal<Range | undefined>(undefined);
/** How many characters there is room for across the table. */
export const tableWidth = signal(70);

export const answer = signal<Outcome | undefined>(undefined);
/** What the wasm last found in this program, at a time when it had no errors. */
const summary = signal<Summary | undefined>(undefined);
/** What is being downloaded, if the next answer is waiting for that. */
export const awaited = signal<string | undefined>(undefined);
/** Why there is no answer, if the wasm itself is at fault. */
export const failure = signal<string | undefined>(undefined);

export const options: ReadonlySignal<Settings["options"]> = computed(() => settings.value.options);
export const syllabus: ReadonlySignal<Settings["syllabus"]> = computed(
  () => settings.value.syllabus,
);
export const topic: ReadonlySignal<TopicEntry> = computed(() => {
  const { stage, topic } = syllabus.value;
  return stage && stage !== "questions" ? topicAsking(stage) : topicOf(topic);
});
export const paper: ReadonlySignal<Settings["paper"]> = computed(() => settings.value.paper);
/** Whether the page holds work that is to be handed in, and so offers nothing else. */
export const handsIn: ReadonlySignal<boolean> = computed(
  () => !!paper.value?.handsIn && !!syllabus.value.stage,
);
export const graphView: ReadonlySignal<GraphView> = computed(
  () => settings.value.view ?? usualView.value,
);
export const status: ReadonlySignal<Status | undefined> = computed(() => answer.value?.status);
export const lesson: ReadonlySignal<LessonView | undefined> = computed(
  () => answer.value?.screen.lesson ?? undefined,
);

/** The way that facts travel. For the user's own analysis, only the lesson knows. */
export const flows: ReadonlySignal<TopicEntry["flows"]> = computed(
  () => (topic.value.name === OWN && lesson.value?.flows) || topic.value.flows,
);

export const isAsking: ReadonlySignal<boolean> = computed(
  () => isPresenting.value && !!askedAt.value && askedAt.value === settings.value.position,
);

export const program: ReadonlySignal<Program> = computed(() => ({
  text: text.value,
  options: options.value,
}));

/** Whether the last answer was for another text, other conventions or another lesson. */
export const isBehind: ReadonlySignal<boolean> = computed(
  () => answer.value?.program !== program.value || answer.value.request.syllabus !== syllabus.value,
);
/** Whether the next answer has been long in coming. One that comes at once causes no flicker. */
export const isLate = signal(false);
export const isWaiting: ReadonlySignal<boolean> = computed(() => isBehind.value || !!awaited.value);
effect(() => {
  isLate.value = false;
  if (!isWaiting.value) return;
  const timer = setTimeout(() => {
    isLate.value = true;
  }, PATIENCE_MS);
  return () => clearTimeout(timer);
});
/** Whether what is drawn belongs to an earlier text. */
export const isOutOfDate: ReadonlySignal<boolean> = computed(
  () => !!failure.value || !status.value?.summary,
);
/** How a pane is to show an answer that is not current. */
export const staleness: ReadonlySignal<"other-topic" | "behind" | "out-of-date" | undefined> =
  computed(() => {
    const [drawn, wanted] = [answer.value?.request.syllabus, syllabus.value];
    const isOld = isLate.value && isBehind.value;
    if (isOld && (drawn?.topic !== wanted.topic || drawn.stage !== wanted.stage))
      return "other-topic";
    return isOutOfDate.value ? "out-of-date" : isOld ? "behind" : undefined;
  });

/** The graph that practice asks about. */
export const graph: ReadonlySignal<Graph | undefined> = computed(() => {
  if (!summary.value) return undefined;
  const { function: name, blocks, numbersBlocks } = summary.value;
  return {
    function: name,
    blocks,
    firstBlock: numbersBlocks ? options.value.firstBlock : undefined,
  };
});
export const attempts: ReadonlySignal<Map<string, Answer>> = computed(() =>
  graph.value ? answersAbout(answers.value, graph.value) : new Map(),
);

export const request: ReadonlySignal<Request> = computed(() => ({
  syllabus: syllabus.value,
  grain: settings.value.grain,
  position: settings.value.position,
  drawing: {
    entryAndExit: settings.value.entryAndExit,
    sideBySide: graphView.value === "side" || graphView.value === "outline",
    outline: graphView.value === "outline",
    lineNumbers: isPresenting.value || isEmbedded || foldedAtDesk.value.includes("source"),
  },
  selection: selection.value,
  effects: showsEffects.value && !syllabus.value.stage,
  asking: isAsking.value,
  comparing: isComparing.value && !isPresenting.value,
  attempts: syllabus.value.stage ? [...attempts.value] : [],
  paper: paper.value ?? {},
  presenting: isPresenting.value,
  listed: listed.value,
  table: settings.value.table,
  tableWidth: tableWidth.value,
}));

export const client: Client = new Client(
  {
    answered(latest) {
      batch(() => {
        answer.value = latest;
        summary.value = latest.status.summary ?? summary.peek();
        failure.value = undefined;
      });
    },
    failed(cause) {
      const sentence = cause.charAt(0).toUpperCase() + cause.slice(1);
      failure.value = `${sentence}. Your text is kept.`;
    },
    awaits(download) {
      awaited.value = download;
    },
  },
  "core",
);

effect(() => {
  void scrolls.value;
  client.ask({ program: program.value, request: { ...request.value, ...inView } });
});

export function retry(): void {
  failure.value = undefined;
  client.ask({ program: program.value, request: { ...request.value, ...inView } });
}

export function currentWork(): Work {
  return { text: text.peek(), settings: settings.peek(), answers: answers.peek() };
}

export function change(changes: Partial<Settings>): void {
  settings.value = { ...settings.value, ...changes };
}

/** A lesson opens on its answer, except in front of a class. */
export function openingPosition(): Position | undefined {
  return isPresenting.value ? { step: 0, part: 0 } : undefined;
}

/** A change that gives the lesson other steps. */
function startOver(changes: Partial<Settings>): void {
  batch(() => {
    change({ ...changes, position: openingPosition() });
    selection.value = undefined;
  });
}

export function edit(edited: string): void {
  if (edited === text.value) return;
  batch(() => {
    text.value = edited;
    notice.value = undefined;
    const { skip, picks } = syllabus.value;
    startOver(
      skip || picks.length > 0 ? { syllabus: { ...syllabus.value, skip: 0, picks: [] } } : {},
    );
  });
}

export function changeOptions(changes: Options): void {
  const unpicked = syllabus.value.picks.length > 0 && {
    syllabus: { ...syllabus.value, picks: [] },
  };
  startOver({ options: { ...options.value, ...changes }, ...unpicked });
}

/** A change to the lesson that leaves its steps as they are. */
export function adjustSyllabus(changes: Partial<Settings["syllabus"]>): void {
  change({ syllabus: { ...syllabus.value, ...changes } });
}

export function changeSyllabus(changes: Partial<Settings["syllabus"]>): void {
  startOver({ syllabus: { ...syllabus.value, skip: 0, ...changes } });
}

/** Shows other work in place of the current. */
export function replaceWork(work: Work): void {
  batch(() => {
    text.value = work.text;
    settings.value = work.settings;
    answers.value = work.answers;
    summary.value = undefined;
    selection.value = undefined;
    notice.value = undefined;
    arrivals.value += 1;
  });
}
