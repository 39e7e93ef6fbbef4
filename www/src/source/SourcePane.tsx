import type { VNode } from "preact";

import catalogue from "#catalogue";
import type { Language } from "#wasm/tacflow.js";
import { Select, Switch } from "../controls/fields";
import { type Alternative, Menu } from "../controls/Menu";
import { Fold } from "../frame/Fold";
import { changeOptions, isLate, options, showsEffects, status } from "../state/store";
import { Editor } from "./Editor";
import { Findings, Problems } from "./Findings";
import { Programs } from "./Programs";

const LANGUAGES: Alternative<Language | undefined>[] = [
  { value: undefined, label: "Recognise it" },
  ...catalogue.choices.language,
];

export function SourcePane(): VNode {
  return (
    <section class="source" data-stale={isLate.value ? "behind" : undefined} aria-label="Source">
      <div class="toolbar">
        <Programs />
        <ReadAs /> <Fold pane="source" />
      </div>
      <Editor />
      <Problems />
      <div class="source-footer">
        <Findings />
      </div>
    </section>
  );
}

function ReadAs(): VNode {
  const read = catalogue.choices.language.find(({ value }) => value === status.value?.language);
  return (
    <Menu
      label={`Read as ${read && read.value !== "tac" ? read.label : "TAC"}`}
      class="dropdown quiet trailing"
    >
      {() => (
        <div class="menu-form">
          <Select
            name="Language"
            value={options.value.language ?? undefined}
            alternatives={LANGUAGES}
            onChange={(language) => changeOptions({ language })}
          />
          <Switch
            name="Show what each line reads and writes"
            value={showsEffects.value}
            onChange={(shown) => {
              showsEffects.value = shown;
            }}
          />
        </div>
      )}
    </Menu>
  );
}
