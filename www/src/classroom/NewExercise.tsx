import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Difficulty } from "#wasm/tacflow.js";
import { type Alternative, Menu, MenuItem } from "../controls/Menu";
import { load } from "../state/loading";
import { make, reportingFailure } from "../state/making";

const DIFFICULTIES: Alternative<Difficulty>[] = [
  { value: "easy", label: "Easy" },
  { value: "medium", label: "Medium" },
  { value: "hard", label: "Hard" },
];

const SEEDS = 100_000;

export function NewExercise(): VNode {
  const typed = useSignal<number | undefined>(undefined);
  const generate = (difficulty: Difficulty): void =>
    reportingFailure(async () => {
      const seed = typed.value ?? Math.floor(Math.random() * SEEDS);
      const text = await make({ exercise: [seed, difficulty] });
      load(text, `Exercise ${seed}, ${difficulty}. Share gives a whole class this same one.`);
    });
  return (
    <Menu label="New exercise">
      {(close) => (
        <>
          <div class="menu-form">
            <label class="field">
              Seed
              <input
                type="number"
                min={0}
                max={SEEDS}
                placeholder="any"
                defaultValue={typed.peek()}
                onInput={({ currentTarget: { value, validity, valueAsNumber } }) => {
                  typed.value = value && validity.valid ? valueAsNumber : undefined;
                }}
              />
            </label>
          </div>
          {DIFFICULTIES.map(({ value, label }) => (
            <MenuItem
              key={value}
              label={label}
              onClick={() => {
                close();
                generate(value);
              }}
            />
          ))}
        </>
      )}
    </Menu>
  );
}
