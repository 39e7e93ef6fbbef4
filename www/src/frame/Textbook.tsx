/** The conventions on which courses differ, all in one menu. */

import { batch } from "@preact/signals";
import type { VNode } from "preact";
import catalogue from "#catalogue";
import type { Choice, Preset, VariableKind } from "#wasm/tacflow.js";
import { Names, Select, Switch } from "../controls/fields";
import { type Alternative, Menu, MenuItem } from "../controls/Menu";
import {
  change,
  changeOptions,
  changeSyllabus,
  flows,
  lesson,
  options,
  settings,
  syllabus,
  topic,
} from "../state/store";
import { departuresFrom, TranslationFields } from "./Translation";

const { choices, presets } = catalogue;

const LIVE_OUT: Alternative<VariableKind | "names" | undefined>[] = [
  { value: undefined, label: "Nothing but globals" },
  { value: "all", label: "All variables" },
  { value: "nonTemporaries", label: "All but temporaries" },
  { value: "names", label: "These names…" },
];

/** How the conventions differ from the defaults, in a few words each. */
export function departures(): string[] {
  const {
    options: own,
    syllabus: { words },
    entryAndExit,
  } = settings.value;
  const [usual, preset] = [presets[0], presets.find(isInForce)];
  const unusual = <T,>(
    listed: Choice<T>[],
    value: T | undefined,
    standard: T | undefined,
    lead: string,
  ): string | false =>
    value !== (standard ?? undefined) &&
    lead +
      sided(listed, flows.value === "forward")
        .find((each) => each.value === value)
        ?.label.replace(/^./, (first) => first.toLowerCase());
  const general = preset
    ? [preset !== usual && preset.title]
    : [
        unusual(choices.leaders, own.leaders, usual?.options.leaders, "blocks start at "),
        own.firstBlock === 1 && "from B1",
        entryAndExit && "ENTRY and EXIT",
        words !== usual?.words && choices.words.find(({ value }) => value === words)?.label,
        unusual(choices.def, own.def, usual?.options.def, "def is what is "),
        unusual(choices.order, own.order, usual?.options.order, ""),
        unusual(choices.update, own.update, usual?.options.update, ""),
        unusual(choices.stop, own.stop, usual?.options.stop, "stop when "),
      ];
  const live = Array.isArray(own.liveOut)
    ? own.liveOut.join(", ") || "nothing"
    : LIVE_OUT.find(({ value }) => value === own.liveOut)?.label.toLowerCase();
  const particular = [
    own.separateConditions && "a block for each test",
    own.smallIntegers && "inputs are small integers",
    own.liveOut && `live at exit: ${live}`,
    own.ignore.length > 0 && `not variables: ${own.ignore.join(", ")}`,
  ];
  const {
    byWeb,
    coalescing,
    pessimistic,
    ties,
    precoloured = [],
    clobbered = [],
  } = own.allocation ?? {};
  const allocation = [
    byWeb && "by web",
    unusual(choices.coalescing, coalescing, "either", "coalesce "),
    pessimistic && "pessimistic",
    unusual(choices.ties, ties, "appearance", "ties go to "),
    precoloured.length > 0 && `precoloured: ${precoloured.join(", ")}`,
    clobbered.length > 0 && `a call overwrites ${clobbered.join(", ")}`,
  ].filter(() => topic.value.group === "Registers");
  const { ignoreConditions, widening, toConstants, noNarrowing } = own.values ?? {};
  const { prompt } = lesson.value ?? {};
  const [learns, widens] = prompt instanceof Object && "values" in prompt ? prompt.values : [];
  const values = [
    learns && ignoreConditions && "conditions teach nothing",
    widens && unusual(choices.widening, widening, "loopHeads", "widen "),
    widens && toConstants && "to constants",
    widens && noNarrowing && "no narrowing",
  ];
  const shape = departuresFrom((preset ?? usual)?.translation);
  return [...general, ...shape, ...particular, ...allocation, ...values].flatMap(
    (each) => each || [],
  );
}

export function LiveAtExit(): VNode {
  const liveOut = options.value.liveOut ?? undefined;
  return (
    <>
      <Select<VariableKind | "names" | undefined>
        name="Live at exit"
        value={Array.isArray(liveOut) ? "names" : liveOut}
        alternatives={LIVE_OUT}
        onChange={(kind) => changeOptions({ liveOut: kind === "names" ? [] : kind })}
      />
      {Array.isArray(liveOut) && (
        <Names
          name="Names"
          value={liveOut}
          onChange={(names) => changeOptions({ liveOut: names })}
        />
      )}
    </>
  );
}

export function Textbook(): VNode {
  return (
    <Menu label="Textbook" class="dropdown quiet">
      {() => <AllConventions />}
    </Menu>
  );
}

function AllConventions(): VNode {
  const { leaders, order, def, update, stop, ignore } = options.value;
  const isForward = flows.value === "forward";
  const computed = isForward ? "out" : "in";
  // Together, these two could stop on wrong sets.
  const safeUpdates = sided(choices.update, isForward, stop === "inChange" ? "inFirst" : undefined);
  const safeStops = sided(choices.stop, isForward, update === "inFirst" ? "inChange" : undefined);
  return (
    <div class="conventions">
      <fieldset>
        <legend>Presets</legend>
        {presets.map((preset) => (
          <MenuItem
            key={preset.name}
            label={preset.title}
            detail={preset.description}
            chosen={isInForce(preset)}
            onClick={() => adopt(preset)}
          />
        ))}
      </fieldset>
      <fieldset class="menu-form">
        <legend>One by one</legend>
        <Select
          name="Blocks start at"
          value={leaders}
          alternatives={choices.leaders}
          onChange={(leaders) => changeOptions({ leaders })}
        />
        <Switch
          name="Each test in a block of its own"
          value={!!options.value.separateConditions}
          onChange={(separateConditions) => changeOptions({ separateConditions })}
        />
        <Switch
          name="Number from B1"
          value={options.value.firstBlock === 1}
          onChange={(on) => changeOptions({ firstBlock: on ? 1 : 0 })}
        />
        <Switch
          name="Draw ENTRY and EXIT"
          value={settings.value.entryAndExit}
          onChange={(entryAndExit) => change({ entryAndExit })}
        />
        <Select
          name="Words"
          value={syllabus.value.words}
          alternatives={choices.words}
          onChange={(words) => changeSyllabus({ words })}
        />
        <Select
          name="def holds what is"
          value={def}
          alternatives={choices.def}
          onChange={(def) => changeOptions({ def })}
        />
        <Select
          name="Visiting order"
          value={order ?? undefined}
          alternatives={[{ value: undefined, label: "The way facts flow" }, ...choices.order]}
          onChange={(order) => changeOptions({ order })}
        />
        <Select
          name="A visit updates"
          value={update}
          alternatives={safeUpdates}
          onChange={(update) => changeOptions({ update })}
        />
        <Select
          name="Stop when"
          value={stop}
          alternatives={safeStops}
          onChange={(stop) => changeOptions({ stop })}
        />
        <LiveAtExit />
        <Names
          name="Not variables"
          value={ignore}
          onChange={(ignore) => changeOptions({ ignore })}
        />
        <Switch
          name="Inputs are small integers"
          value={!!options.value.smallIntegers}
          onChange={(smallIntegers) => changeOptions({ smallIntegers })}
        />
        <small>
          Updating {computed} first cannot go with stopping when no {computed} changes: that could
          stop on wrong sets.
        </small>
      </fieldset>
      <TranslationFields />
    </div>
  );
}

/** Choices in the words for one direction, of which one may be `barred`. */
function sided<T>(listed: Choice<T>[], isForward: boolean, barred?: T): Alternative<T>[] {
  return listed.map(({ value, label, forwardLabel }) => ({
    value,
    label: (isForward && forwardLabel) || label,
    disabled: value === barred,
  }));
}

function isInForce(preset: Preset): boolean {
  const inForce: Record<string, unknown> = { ...options.value };
  return (
    Object.entries(preset.options).every(([name, value]) => (inForce[name] ?? null) === value) &&
    preset.words === syllabus.value.words &&
    preset.entryAndExit === settings.value.entryAndExit
  );
}

function adopt(preset: Preset): void {
  batch(() => {
    const { options: own, translation } = preset;
    changeOptions({ ...own, order: own.order ?? undefined, translation });
    changeSyllabus({ words: preset.words });
    change({ entryAndExit: preset.entryAndExit });
  });
}
