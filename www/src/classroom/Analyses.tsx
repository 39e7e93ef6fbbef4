/** What the analyses ask for: the conventions for values, and the rules of the user's own. */

import type { VNode } from "preact";
import catalogue from "#catalogue";
import type { Abstraction } from "#wasm/tacflow.js";
import { Select, Switch, VERBATIM } from "../controls/fields";
import { Menu, MenuItem } from "../controls/Menu";
import { openRules } from "../state/navigation";
import { changeOptions, changeSyllabus, options, syllabus, topic } from "../state/store";

/** Rules in which each block's sets are typed, to start from. */
function typedRules(): string {
  const first = options.value.firstBlock ?? 0;
  const sets = `B${first}: gen={d1, d2} kill={d3}\nB${first + 1}: gen={d3} kill={d1}\n`;
  return `direction: forward\nmeet: union\n${sets}`;
}

export function Values({ learns, widens }: { learns: boolean; widens: boolean }): VNode {
  return (
    <Menu label={widens ? "Lattice and widening" : "Lattice"} class="dropdown small">
      {() => <ValueFields learns={learns} widens={widens} />}
    </Menu>
  );
}

function ValueFields({ learns, widens }: { learns: boolean; widens: boolean }): VNode {
  const values = options.value.values ?? {};
  const change = (changes: Abstraction): void =>
    changeOptions({ values: { ...values, ...changes } });
  return (
    <div class="menu-form">
      <Select
        name="⊤ stands for"
        value={values.top ?? (learns ? "unknown" : "unreached")}
        alternatives={catalogue.choices.top}
        onChange={(top) => change({ top })}
      />
      {learns && (
        <Switch
          name="Learn from branch conditions"
          value={!values.ignoreConditions}
          onChange={(on) => change({ ignoreConditions: !on })}
        />
      )}
      {widens && (
        <>
          <Select
            name="Widen"
            value={values.widening}
            alternatives={catalogue.choices.widening}
            onChange={(widening) => change({ widening })}
          />
          <Switch
            name="Try the program's constants before ∞"
            value={!!values.toConstants}
            onChange={(toConstants) => change({ toConstants })}
          />
          <Switch
            name="Narrow afterwards"
            value={!values.noNarrowing}
            onChange={(on) => change({ noNarrowing: !on })}
          />
        </>
      )}
    </div>
  );
}

function currentRules(): string {
  return syllabus.value.rules ?? topic.value.rules ?? "";
}

export function Rules(): VNode {
  const others = catalogue.topics.filter((each) => each !== topic.value);
  return (
    <div class="prompt">
      <Menu label="Choose" class="dropdown small">
        {() => <RuleFields />}
      </Menu>
      <Menu label="Start from" class="dropdown small">
        {() => (
          <>
            {others.map(
              ({ name, title, rules }) =>
                rules && <MenuItem key={name} label={title} onClick={() => openRules(rules)} />,
            )}
            <MenuItem
              label="Each block's gen and kill, typed"
              onClick={() => openRules(typedRules())}
            />
          </>
        )}
      </Menu>
      <label class="typed">
        <span class="unseen">The rules</span>
        <textarea
          class="code"
          rows={6}
          wrap="off"
          value={currentRules()}
          {...VERBATIM}
          onInput={(event) => changeSyllabus({ rules: event.currentTarget.value })}
        />
      </label>
    </div>
  );
}

/** A list for each line of the rules. It rewrites that line, and leaves the rest as it was typed. */
function RuleFields(): VNode {
  const rules = currentRules();
  return (
    <div class="menu-form">
      {catalogue.rules.map(([key, usual]) => {
        const line = new RegExp(`^[ \\t]*${key}[ \\t]*[:=](.*)$`, "im");
        const said = line.exec(rules)?.[1]?.trim();
        const values = new Set([said, ...usual]);
        const write = (value: string): string =>
          said === undefined
            ? `${rules.trimEnd()}\n${key}: ${value}\n`
            : rules.replace(line, () => `${key}: ${value}`);
        return (
          <Select
            key={key}
            name={key}
            value={said}
            alternatives={[...values].map((value) => ({ value, label: value ?? "not given" }))}
            onChange={(value) => value && changeSyllabus({ rules: write(value) })}
          />
        );
      })}
    </div>
  );
}

export function Runs({ inputs }: { inputs: string[] }): VNode {
  const { runs, skip } = syllabus.value;
  return (
    <label class="typed">
      Your runs, one on each line
      <textarea
        class="code"
        rows={2}
        wrap="off"
        value={runs}
        placeholder={inputs.map((name) => `${name}=…`).join(" ") || "- runs it with no input"}
        {...VERBATIM}
        onInput={(event) => changeSyllabus({ runs: event.currentTarget.value, skip })}
      />
    </label>
  );
}
