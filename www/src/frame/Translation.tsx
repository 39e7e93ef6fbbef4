/** The conventions that shape the three-address code of a structured program. */

import type { VNode } from "preact";
import catalogue from "#catalogue";
import type { Choice, Translation } from "#wasm/tacflow.js";
import { Select } from "../controls/fields";
import { changeOptions, lesson, options } from "../state/store";

type Field = keyof Translation;

const FIELDS: [Field, string][] = [
  ["conditions", "Conditions are"],
  ["branches", "A test is"],
  ["loopTest", "A loop is tested"],
  ["addressing", "Arrays take"],
  ["targets", "Jumps go to"],
  ["results", "Results go"],
];

function choicesFor(field: Field): Choice<Translation[Field]>[] {
  return catalogue.choices[field];
}

/** How the code on show differs from a preset's, in a few words each. */
export function departuresFrom(usual: Translation | undefined): string[] {
  const own = options.value.translation;
  if (!lesson.value?.isLowered) return [];
  return FIELDS.filter(([field]) => own?.[field] !== usual?.[field]).map(([field, name]) => {
    const chosen = choicesFor(field).find(({ value }) => value === own?.[field]);
    return `${name.toLowerCase()} ${chosen?.label.replace(/^./, (first) => first.toLowerCase())}`;
  });
}

export function TranslationFields(): VNode | null {
  const { translation } = options.value;
  if (typeof lesson.value?.isLowered !== "boolean") return null;
  return (
    <fieldset class="menu-form">
      <legend>Three-address code</legend>
      {FIELDS.map(([field, name]) => (
        <Select
          key={field}
          name={name}
          value={translation?.[field]}
          alternatives={choicesFor(field)}
          onChange={(value) => changeOptions({ translation: { ...translation, [field]: value } })}
        />
      ))}
    </fieldset>
  );
}
