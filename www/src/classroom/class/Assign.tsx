/** Sets a class its work, under the conventions on the page. */

import { type Signal, signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

import catalogue from "#catalogue";
import type { Part, Plan } from "#wasm/tacflow.js";
import { Dialog } from "../../controls/Dialog";
import { Count, Select, Switch, VERBATIM } from "../../controls/fields";
import { messageOf } from "../../engine/errors";
import { readText } from "../../state/loading";
import { download } from "../../state/making";
import { assigning } from "../../state/panes";
import { forAnotherProgram } from "../../state/settings";
import { settings, topic } from "../../state/store";
import { anySeed, DIFFICULTIES, SEEDS } from "../NewExercise";
import { zipped } from "./files";
import { JobReport, useJob } from "./Job";
import { ask, CLASS_FILE, classFile, inBatches, type Tally } from "./work";

const TOPICS: [string, string][] = catalogue.topics
  .filter(({ stages }) => stages.length > 0)
  .map(({ name, title }) => [name, title]);

const PARTS: [Part, string][] = [
  ["locals", "gen and kill, or use and def"],
  ["sets", "Other sets"],
  ["values", "Numbers and words"],
  ["solutions", "Colourings, tests and inputs"],
  ["programs", "Programs to write"],
];

type Written = [path: string, text: string][];

/** It outlasts the dialog, so that closing that loses nothing. */
const roster = signal("");

/** Makes every file, hands them over as one, and returns the number of students. */
async function assign(plan: Plan, tell: (tally: Tally) => void): Promise<number> {
  const [students, shared] = await ask<[number, Written]>({ assign: [plan, roster.value] });
  const file = new Map(shared).get(CLASS_FILE) ?? "";
  const own = await inBatches(
    students,
    (range) => ask<Written>({ studentFiles: [file, range] }),
    tell,
  );
  download("class.zip", zipped([...shared, ...own]));
  classFile.value = file;
  return students;
}

interface TicksProps<T> {
  legend: string;
  /** Whether the list scrolls. If so, it opens with the first that is on in view. */
  scrolls?: boolean;
  alternatives: [value: T, name: string][];
  ticked: Signal<T[]>;
}

/** Switches, of which any may be on. */
function Ticks<T extends string>({ legend, scrolls, alternatives, ticked }: TicksProps<T>): VNode {
  const element = useRef<HTMLFieldSetElement>(null);
  useEffect(() => {
    if (scrolls) element.current?.querySelector(":checked")?.scrollIntoView({ block: "nearest" });
  }, [scrolls]);
  return (
    <fieldset ref={element} class={scrolls ? "switches scrolling" : "switches"}>
      <legend>{legend}</legend>
      {alternatives.map(([value, name]) => (
        <Switch
          key={value}
          name={name}
          value={ticked.value.includes(value)}
          onChange={(isIn) => {
            ticked.value = isIn
              ? [...ticked.value, value]
              : ticked.value.filter((other) => other !== value);
          }}
        />
      ))}
    </fieldset>
  );
}

export function Assign({ file }: { file: File | undefined }): VNode {
  const topics = useSignal(topic.value.stages.length > 0 ? [topic.value.name] : []);
  const parts = useSignal(PARTS.map(([part]) => part));
  const plan = useSignal<Plan>({
    seed: anySeed(),
    handsIn: true,
    site: location.protocol === "file:" ? "" : location.origin + location.pathname,
    recipe: { difficulty: "medium" },
  });
  const unread = useSignal("");
  const [job, start] = useJob<number>();
  useEffect(() => {
    if (!file) return;
    readText(file).then(
      (text) => {
        [roster.value, unread.value] = [text, ""];
      },
      (error: unknown) => {
        unread.value = `${messageOf(error)} A spreadsheet must be saved as CSV.`;
      },
    );
  }, [file]);

  const { seed, handsIn, site, recipe } = plan.value;
  const alter = (changes: Plan): void => {
    plan.value = { ...plan.value, ...changes };
  };
  const submit = (): void => {
    const { options, syllabus } = forAnotherProgram(settings.value);
    const picked = TOPICS.map(([name]) => name).filter((name) => topics.value.includes(name));
    const whole = { ...plan.value, options, words: syllabus.words, parts: parts.value };
    start((tell) => assign({ ...whole, recipe: { ...recipe, topics: picked } }, tell));
  };
  const isReady =
    roster.value.trim() && topics.value.length > 0 && parts.value.length > 0 && !Number.isNaN(seed);
  return (
    <Dialog
      title="Set a class"
      class="marks"
      onClose={() => {
        assigning.value = undefined;
      }}
    >
      <p>
        Each student gets an exercise of their own, under the conventions in Textbook. Nothing is
        uploaded.
      </p>
      <label class="typed">
        The roster: a CSV file with ids, names or addresses, or one student on each line
        <textarea
          class="code"
          rows={4}
          wrap="off"
          value={roster.value}
          {...VERBATIM}
          onInput={(event) => {
            roster.value = event.currentTarget.value;
          }}
        />
      </label>
      <input
        type="file"
        aria-label="Roster file"
        onChange={({ currentTarget }) => {
          assigning.value = { roster: currentTarget.files?.[0] };
        }}
      />
      {unread.value && (
        <p class="wrong" role="alert">
          {unread.value}
        </p>
      )}
      <Ticks
        legend={`Topics (${topics.value.length})`}
        scrolls
        alternatives={TOPICS}
        ticked={topics}
      />
      <Ticks legend="What counts" alternatives={PARTS} ticked={parts} />
      <fieldset class="switches">
        <legend>The exercises</legend>
        <Select
          name="Difficulty"
          value={recipe?.difficulty}
          alternatives={DIFFICULTIES}
          onChange={(difficulty) => alter({ recipe: { ...recipe, difficulty } })}
        />
        <Count name="Seed" value={seed} range={[0, SEEDS]} onChange={(seed) => alter({ seed })} />
        <Switch
          name="As structured code"
          value={!!recipe?.structured}
          onChange={(structured) => alter({ recipe: { ...recipe, structured } })}
        />
        <Switch
          name="Hide checks and hints"
          value={!!handsIn}
          onChange={(handsIn) => alter({ handsIn })}
        />
        <label class="field wide">
          Links start with
          <input
            type="url"
            value={site}
            placeholder="https://example.edu/tacflow/"
            onInput={(event) => alter({ site: event.currentTarget.value })}
          />
        </label>
      </fieldset>
      <footer>
        <button type="button" class="primary" disabled={!isReady || !!job.tally} onClick={submit}>
          Download the class
        </button>
        <JobReport state={job} doing="Setting the class" failure="The class could not be set" />
        {job.result && (
          <p role="status">
            class.zip has the work of {job.result} {job.result === 1 ? "student" : "students"}. Its
            links.csv has each one's link. Keep the zip: marking needs its {CLASS_FILE}, and it
            holds the keys.
          </p>
        )}
      </footer>
    </Dialog>
  );
}
