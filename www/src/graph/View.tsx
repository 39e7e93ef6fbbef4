/** How things are drawn. Nothing here changes an answer. */

import type { VNode } from "preact";

import type { Notation } from "#wasm/tacflow.js";
import { Select } from "../controls/fields";
import { type Alternative, Menu } from "../controls/Menu";
import { theme, usualView } from "../state/preferences";
import type { GraphView } from "../state/settings";
import { adjustSyllabus, change, graphView, lesson, syllabus } from "../state/store";

const VIEWS: Alternative<GraphView>[] = [
  { value: "column", label: "A column, as listed" },
  { value: "side", label: "Branches side by side" },
  { value: "outline", label: "An outline of names" },
  { value: "list", label: "A list, in words" },
];

const NOTATIONS: Alternative<Notation>[] = [
  { value: "fitting", label: "Whatever fits" },
  { value: "names", label: "Names" },
  { value: "numbers", label: "Numbers, as d1 d2" },
  { value: "bits", label: "Bit vectors" },
];

const THEMES: Alternative<typeof theme.value>[] = [
  { value: "system", label: "As the system has it" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
];

export function View(): VNode {
  const draw = (view: GraphView): void => {
    usualView.value = view;
    change({ view });
  };
  return (
    <Menu label="View">
      {() => (
        <div class="menu-form">
          <Select name="Graph" value={graphView.value} alternatives={VIEWS} onChange={draw} />
          <Sets />
          <Select
            name="Theme"
            value={theme.value}
            alternatives={THEMES}
            onChange={(picked) => {
              theme.value = picked;
            }}
          />
        </div>
      )}
    </Menu>
  );
}

function Sets(): VNode | null {
  const { notation, follow } = syllabus.value;
  const { followable = [], notations = [] } = lesson.value ?? {};
  if (followable.length === 0) return null;
  const offered = NOTATIONS.filter(({ value }) => notations.includes(value));
  const names = [...new Set([...followable, ...(follow ? [follow] : [])])].map((name) => ({
    value: name,
    label: name,
  }));
  return (
    <>
      {offered.length > 1 && (
        <Select
          name="Sets"
          value={notations.includes(notation) ? notation : "names"}
          alternatives={offered}
          onChange={(notation) => adjustSyllabus({ notation })}
        />
      )}
      <Select
        name="Follow one"
        value={follow}
        alternatives={[{ value: undefined, label: "Show them all" }, ...names]}
        onChange={(follow) => adjustSyllabus({ follow })}
      />
    </>
  );
}
