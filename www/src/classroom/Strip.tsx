/** The passes of the pipeline, to add to, take from and reorder. */
import type { VNode } from "preact";

import catalogue from "#catalogue";
import type { StripPass } from "#wasm/tacflow.js";
import { Switch } from "../controls/fields";
import { Menu, MenuItem } from "../controls/Menu";
import { seek } from "../state/moves";
import { changeSyllabus, isBehind, isPresenting, lesson, syllabus } from "../state/store";

const PASSES = catalogue.topics.flatMap(({ pass, title }) => (pass ? [{ pass, title }] : []));

const VERDICTS = { true: "verdict agrees", false: "verdict differs", null: "verdict" };

function setPasses(passes: string[] | undefined): void {
  changeSyllabus({ passes, version: 0 });
}

export function Strip(): VNode {
  const { passes: own, repeats } = syllabus.value;
  const passes = own ?? catalogue.pipeline;
  // The figures of an earlier answer may be for other passes.
  const strip = isBehind.value ? undefined : lesson.value?.strip;
  return (
    <section class="strip" aria-label="Pipeline">
      <ol>
        <li>
          <button
            type="button"
            class={strip?.version === 0 ? "small pass current" : "small pass"}
            onClick={() => seek(0)}
          >
            Your program
          </button>
        </li>
        {passes.map((_, place) => (
          <li>
            <Pass passes={passes} place={place} done={strip?.passes[place]} />
          </li>
        ))}
      </ol>
      <Menu label="Add a pass" class="dropdown small quiet">
        {(close) => (
          <>
            <Switch
              name="Repeat them until nothing changes"
              value={repeats}
              onChange={(repeats) => changeSyllabus({ repeats, version: 0 })}
            />
            {PASSES.map(({ pass, title }) => (
              <MenuItem
                key={pass}
                label={`${pass}: ${title}`}
                onClick={() => {
                  close();
                  setPasses([...passes, pass]);
                }}
              />
            ))}
            <MenuItem label="Remove them all" onClick={() => setPasses([])} />
            <MenuItem
              label="Back to the usual passes"
              disabled={!own}
              onClick={() => {
                close();
                setPasses(undefined);
              }}
            />
          </>
        )}
      </Menu>
      {repeats && <span>repeated</span>}
      <span class={VERDICTS[`${strip?.agrees ?? null}`]}>{strip?.verdict}</span>
      <button
        type="button"
        class="small"
        disabled={!strip}
        onClick={() => changeSyllabus({ topic: "liveness", version: strip?.version })}
      >
        Study this version
      </button>
    </section>
  );
}

function Pass({
  passes,
  place,
  done,
}: {
  passes: string[];
  place: number;
  done?: StripPass;
}): VNode {
  const name = passes[place] ?? "";
  const title = PASSES.find(({ pass }) => pass === name)?.title;
  const others = passes.toSpliced(place, 1);
  const label = (
    <>
      {name} {!isPresenting.value && <small>{done?.rewrites}</small>}
    </>
  );
  return (
    <Menu label={label} title={title} class={done?.current ? "small pass current" : "small pass"}>
      {(close) => {
        const item = (label: string, isPossible: boolean, act: () => void): VNode => (
          <MenuItem
            label={label}
            disabled={!isPossible}
            onClick={() => {
              close();
              act();
            }}
          />
        );
        const move = (by: number): void => setPasses(others.toSpliced(place + by, 0, name));
        return (
          <fieldset>
            <legend>{title}</legend>
            {item("Go to its first rewrite", !!done?.seeks, () => seek(done?.seeks ?? 0))}
            {item("Move it earlier", place > 0, () => move(-1))}
            {item("Move it later", place < others.length, () => move(1))}
            {item("Remove it", true, () => setPasses(others))}
          </fieldset>
        );
      }}
    </Menu>
  );
}
