/** What the allocator needs to know: how many registers, by which rules, and what to run on. */

import type { VNode } from "preact";
import catalogue from "#catalogue";
import type { Rules } from "#wasm/tacflow.js";
import { Count, Names, Select, Switch } from "../controls/fields";
import { Menu } from "../controls/Menu";
import { Inputs } from "../explain/Prompt";
import { LiveAtExit } from "../frame/Textbook";
import { changeOptions, changeSyllabus, options, syllabus } from "../state/store";

export function Allocation({ inputs, colours }: { inputs: string[]; colours: boolean }): VNode {
  const { registers, picks } = syllabus.value;
  return (
    <>
      <Count
        name="Registers, k"
        value={registers}
        range={[1, 999]}
        onChange={(registers) => registers && changeSyllabus({ registers, picks: [] })}
      />
      <Menu label="Rules" class="dropdown small">
        {() => <RuleFields colours={colours} />}
      </Menu>
      {inputs.length > 0 && (
        <Menu label="Inputs" class="dropdown small">
          {() => (
            <div class="menu-form">
              <Inputs names={inputs} />
            </div>
          )}
        </Menu>
      )}
      {colours && picks.length > 0 && (
        <button type="button" class="small" onClick={() => changeSyllabus({ picks: [] })}>
          Forget my choices
        </button>
      )}
    </>
  );
}

function RuleFields({ colours }: { colours: boolean }): VNode {
  const rules = options.value.allocation ?? {};
  const change = (changes: Rules): void => changeOptions({ allocation: { ...rules, ...changes } });
  return (
    <div class="menu-form">
      <Switch
        name="Allocate each web on its own"
        value={!!rules.byWeb}
        onChange={(byWeb) => change({ byWeb })}
      />
      {colours && (
        <>
          <Select
            name="Coalesce"
            value={rules.coalescing}
            alternatives={catalogue.choices.coalescing}
            onChange={(coalescing) => change({ coalescing })}
          />
          <Select
            name="Ties go to"
            value={rules.ties}
            alternatives={catalogue.choices.ties}
            onChange={(ties) => change({ ties })}
          />
          <Switch
            name="A spill choice always spills (Chaitin)"
            value={!!rules.pessimistic}
            onChange={(pessimistic) => change({ pessimistic })}
          />
        </>
      )}
      <Names
        name="Precoloured"
        value={rules.precoloured ?? []}
        onChange={(precoloured) => change({ precoloured })}
      />
      <Names
        name="A call overwrites"
        value={rules.clobbered ?? []}
        onChange={(clobbered) => change({ clobbered })}
      />
      <LiveAtExit />
    </div>
  );
}
