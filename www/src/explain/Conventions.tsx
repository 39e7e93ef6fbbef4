import { batch } from "@preact/signals";
import type { VNode } from "preact";
import catalogue from "#catalogue";
import type { Choice, Preset, VariableKind } from "#wasm/tacflow.js";
import { Names, Select, Switch } from "../controls/fields";
import { type Alternative, Menu, MenuItem } from "../controls/Menu";
import { change, changeOptions, changeSyllabus, options, settings, syllabus } from "../state/store";
import { topicOf } from "../state/topics";

const { choices, presets } = catalogue;

const LIVE_OUT: Alternative<VariableKind | "names" | undefined>[] = [
  { value: undefined, label: "Nothing but globals" },
  { value: "all", label: "All variables" },
  { value: "nonTemporaries", label: "All but temporaries" },
  { value: "names", label: "These names…" },
];

/** The three conventions on which answer keys differ most. They are always in view. */
export function PlainConventions(): VNode {
  const { leaders } = options.value;
  return (
    <fieldset class="plain-conventions" aria-label="Common conventions">
      <FirstBlock />
      <Switch
        name="One node per statement"
        value={leaders === "statements"}
        onChange={(on) => changeOptions({ leaders: on ? "statements" : settings.value.blockRule })}
      />
      <LiveAtExit />
    </fieldset>
  );
}

function FirstBlock(): VNode {
  return (
    <Switch
      name="Number from B1"
      value={options.value.firstBlock === 1}
      onChange={(on) => changeOptions({ firstBlock: on ? 1 : 0 })}
    />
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

export function Conventions(): VNode {
  return <Menu label="Conventions">{() => <AllConventions />}</Menu>;
}

function AllConventions(): VNode {
  const { leaders, order, def, update, stop, ignore } = options.value;
  const { topic, stage } = syllabus.value;
  const isForward = !stage && topicOf(topic).flows === "forward";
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
        <FirstBlock />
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
        <small>
          Updating {computed} first cannot go with stopping when no {computed} changes: that could
          stop on wrong sets.
        </small>
      </fieldset>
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
    changeOptions({ ...preset.options, order: preset.options.order ?? undefined });
    changeSyllabus({ words: preset.words });
    change({ entryAndExit: preset.entryAndExit });
  });
}
