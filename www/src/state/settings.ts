/**
 * What is stored with a program, in the browser or in a share link. `docs/formats.md` describes it.
 *
 * Whatever was stored must open in every later release. A field that is added needs a default.
 * Any other change needs a new version, and a migration to it.
 */

import * as v from "valibot";
import catalogue from "#catalogue";
import type {
  Choice,
  Grain,
  Options,
  Paper,
  Position,
  Syllabus,
  TableKind,
} from "#wasm/tacflow.js";
import type { Answer } from "./answers";

export interface Settings {
  options: Options & { ignore: string[] };
  syllabus: Syllabus &
    Required<Omit<Syllabus, "block" | "stage" | "follow" | "passes" | "rules" | "statement">> & {
      topic: string;
    };
  grain: Grain;
  /** With none, the player is at the answer. */
  position?: Position;
  entryAndExit: boolean;
  table: TableKind;
  /** With none, the graph is drawn as this browser last drew one. */
  view?: GraphView;
  /** The topics that have been set on this program, if any have. */
  paper?: Paper & { topics: string[] };
}

export const GRAPH_VIEW = v.picklist(["column", "side", "outline", "list"]);
export type GraphView = v.InferOutput<typeof GRAPH_VIEW>;

/** What an example comes with besides its text. */
export type Trimmings = Partial<Pick<Settings["syllabus"], "inputs" | "rival">>;

/** A program, everything about how it is shown, and what has been answered about it. */
export interface Work {
  text: string;
  settings: Settings;
  answers: Answer[];
}

/** One of `values`, by default the first. */
function oneOf<const T extends readonly [string | number, ...(string | number)[]]>(...values: T) {
  return v.optional(v.picklist(values), values[0]);
}

function anyOf<T extends string>(listed: Choice<T>[]) {
  return v.picklist(listed.map(({ value }) => value));
}

const { choices, topics } = catalogue;
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const names = v.array(v.string());
const topicName = v.picklist(topics.map(({ name }) => name));

const place = v.pipe(count, v.maxValue(1e9));
const pick = v.object({
  round: place,
  step: place,
  deed: v.picklist(["simplify", "coalesce", "freeze", "spill"]),
  names,
});

const schema = v.object({
  options: v.optional(
    v.object({
      leaders: v.optional(anyOf(choices.leaders), "labels"),
      separateConditions: v.optional(v.boolean(), false),
      firstBlock: oneOf(0, 1),
      order: v.optional(anyOf(choices.order)),
      def: v.optional(anyOf(choices.def), "anywhere"),
      update: v.optional(anyOf(choices.update), "outFirst"),
      stop: v.optional(anyOf(choices.stop), "anyChange"),
      liveOut: v.optional(v.union([v.picklist(["all", "nonTemporaries"]), names])),
      ignore: v.optional(names, []),
      function: v.optional(v.string()),
      language: v.optional(anyOf(choices.language)),
      lowered: v.optional(v.boolean(), false),
      smallIntegers: v.optional(v.boolean(), false),
      loopPerEdge: v.optional(v.boolean(), false),
      values: v.optional(
        v.object({
          top: v.optional(anyOf(choices.top)),
          ignoreConditions: v.optional(v.boolean(), false),
          widening: v.optional(anyOf(choices.widening), "loopHeads"),
          toConstants: v.optional(v.boolean(), false),
          noNarrowing: v.optional(v.boolean(), false),
        }),
        {},
      ),
      allocation: v.optional(
        v.object({
          byWeb: v.optional(v.boolean(), false),
          coalescing: v.optional(anyOf(choices.coalescing), "either"),
          pessimistic: v.optional(v.boolean(), false),
          ties: v.optional(anyOf(choices.ties), "appearance"),
          precoloured: v.optional(names, []),
          clobbered: v.optional(names, []),
        }),
        {},
      ),
      translation: v.optional(
        v.object({
          conditions: v.optional(anyOf(choices.conditions), "jumps"),
          branches: v.optional(anyOf(choices.branches), "ifFalse"),
          loopTest: v.optional(anyOf(choices.loopTest), "top"),
          addressing: v.optional(anyOf(choices.addressing), "indices"),
          targets: v.optional(anyOf(choices.targets), "labels"),
          results: v.optional(anyOf(choices.results), "direct"),
        }),
        {},
      ),
    }),
    {},
  ),
  syllabus: v.optional(
    v.object({
      topic: v.optional(topicName, "liveness"),
      skip: v.optional(place, 0),
      registers: v.optional(v.pipe(count, v.minValue(1), v.maxValue(999)), 3),
      inputs: v.optional(v.array(v.tuple([v.string(), v.string()])), []),
      words: v.optional(anyOf(choices.words), "useDef"),
      block: v.optional(place),
      notation: oneOf("fitting", "names", "numbers", "bits"),
      follow: v.optional(v.string()),
      temporariesDead: v.optional(v.boolean(), false),
      passes: v.optional(v.array(v.picklist(topics.flatMap(({ pass }) => pass ?? [])))),
      repeats: v.optional(v.boolean(), false),
      version: v.optional(v.pipe(count, v.maxValue(1e6)), 0),
      rival: v.optional(v.string(), ""),
      picks: v.optional(v.array(pick), []),
      rules: v.optional(v.string()),
      statement: v.optional(place),
      runs: v.optional(v.string(), ""),
      stage: v.optional(
        v.picklist(["questions", "leaders", "locals", "passes", "final", "dominators"]),
      ),
    }),
    {},
  ),
  grain: oneOf("block", "pass", "statement"),
  position: v.optional(v.object({ step: count, part: v.pipe(count, v.maxValue(1e6)) })),
  entryAndExit: v.optional(v.boolean(), false),
  table: oneOf("sets", "passes", "matrix"),
  view: v.optional(GRAPH_VIEW),
  paper: v.optional(
    v.object({
      topics: v.array(topicName),
      parts: v.optional(
        v.array(v.picklist(["locals", "sets", "values", "solutions", "programs"])),
        [],
      ),
      student: v.optional(v.string()),
      handsIn: v.optional(v.boolean(), false),
    }),
  ),
});

/** Checks stored settings, and fills in what they leave out. Throws if they are damaged. */
export function parseSettings(stored: unknown): Settings {
  return v.parse(schema, stored);
}

export const DEFAULT_SETTINGS: Settings = parseSettings({});

/** The course's conventions and the lesson, without what belongs to one program. */
export function forAnotherProgram({ options, syllabus, ...rest }: Settings): Settings {
  const liveOut = Array.isArray(options.liveOut) ? undefined : options.liveOut;
  return {
    ...rest,
    options: {
      ...options,
      liveOut,
      ignore: [],
      function: undefined,
      language: undefined,
      lowered: false,
      allocation: { ...options.allocation, precoloured: [], clobbered: [] },
    },
    syllabus: {
      ...syllabus,
      skip: 0,
      block: undefined,
      follow: undefined,
      inputs: [],
      runs: "",
      statement: undefined,
      picks: [],
      version: 0,
      // Either of two programs to compare may be pasted first.
      rival: syllabus.topic === "compare" ? syllabus.rival : "",
    },
    position: undefined,
    view: undefined,
    paper: undefined,
  };
}
