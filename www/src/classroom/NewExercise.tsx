import { batch, signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Difficulty, Recipe } from "#wasm/tacflow.js";
import { Count, Switch } from "../controls/fields";
import { type Alternative, MenuItem } from "../controls/Menu";
import { load } from "../state/loading";
import { make, reportingFailure } from "../state/making";
import { change, changeSyllabus, topic } from "../state/store";

export const DIFFICULTIES: Alternative<Difficulty>[] = [
  { value: "easy", label: "Easy" },
  { value: "medium", label: "Medium" },
  { value: "hard", label: "Hard" },
];

export const SEEDS = 100_000;

export function anySeed(): number {
  return Math.floor(Math.random() * SEEDS);
}

const isStructured = signal(false);

/** Opens an exercise. One for several topics is a paper. */
export function startExercise(
  recipe: Recipe & { topics: string[] },
  seed: number = anySeed(),
): void {
  const { topics, difficulty = "medium" } = recipe;
  reportingFailure(async () => {
    const text = await make({ exercise: [seed, { ...recipe, structured: isStructured.value }] });
    const name = `Exercise ${seed}, ${difficulty}`;
    batch(() => {
      load(text, { name }, `${name}. Share gives a whole class this same one.`);
      if (topics.length === 1) return;
      change({ paper: { topics } });
      changeSyllabus({ topic: topics[0], stage: "questions" });
    });
  });
}

export function NewExercise({ close }: { close(): void }): VNode {
  const typed = useSignal<number | undefined>(undefined);
  return (
    <fieldset>
      <legend>A new exercise: {topic.value.title}</legend>
      <div class="menu-form">
        <Count
          name="Seed"
          value={typed.value}
          range={[0, SEEDS]}
          placeholder="any"
          onChange={(seed) => {
            typed.value = seed;
          }}
        />
        <Switch
          name="As structured code"
          value={isStructured.value}
          onChange={(value) => {
            isStructured.value = value;
          }}
        />
      </div>
      {DIFFICULTIES.map(({ value, label }) => (
        <MenuItem
          key={value}
          label={label}
          disabled={Number.isNaN(typed.value)}
          onClick={() => {
            close();
            startExercise({ topics: [topic.value.name], difficulty: value }, typed.value);
          }}
        />
      ))}
    </fieldset>
  );
}
