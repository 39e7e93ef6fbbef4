import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Difficulty } from "#wasm/tacflow.js";
import { Count } from "../controls/fields";
import { type Alternative, MenuItem } from "../controls/Menu";
import { load } from "../state/loading";
import { make, reportingFailure } from "../state/making";

const DIFFICULTIES: Alternative<Difficulty>[] = [
  { value: "easy", label: "Easy" },
  { value: "medium", label: "Medium" },
  { value: "hard", label: "Hard" },
];

const SEEDS = 100_000;

export function NewExercise({ close }: { close(): void }): VNode {
  const typed = useSignal<number | undefined>(undefined);
  const generate = (difficulty: Difficulty): void =>
    reportingFailure(async () => {
      const seed = typed.value ?? Math.floor(Math.random() * SEEDS);
      const text = await make({ exercise: [seed, difficulty] });
      const name = `Exercise ${seed}, ${difficulty}`;
      load(text, { name }, `${name}. Share gives a whole class this same one.`);
    });
  return (
    <fieldset>
      <legend>A new exercise</legend>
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
      </div>
      {DIFFICULTIES.map(({ value, label }) => (
        <MenuItem
          key={value}
          label={label}
          disabled={Number.isNaN(typed.value)}
          onClick={() => {
            close();
            generate(value);
          }}
        />
      ))}
    </fieldset>
  );
}
