/** The menu of the programs that this browser keeps, the examples, and the earlier texts of this one. */

import { useSignal } from "@preact/signals";
import { createRef, type VNode } from "preact";
import { VERBATIM } from "../controls/fields";
import { Menu, MenuItem } from "../controls/Menu";
import { begin, current, open, rename, restore } from "../state/documents";
import { EXAMPLES, type Example, examplesFor } from "../state/examples";
import { type Entry, entries, firstLineOf, nameOf, remove, versionsOf } from "../state/library";
import { openExample, openFile } from "../state/loading";
import { topic } from "../state/store";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const picker = createRef<HTMLInputElement>();

export function Programs(): VNode {
  return (
    <>
      <Menu label="Programs">{(close) => <Library close={close} />}</Menu>
      <input
        ref={picker}
        type="file"
        hidden
        accept=".tac,.txt,.bril,.json,.ir,.iloc,.py,.c,.cpp,.java,.pas,.tip,.gimple,.cfg,.dot,text/*"
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) void openFile(file);
          // So that the same file can be opened again.
          currentTarget.value = "";
        }}
      />
    </>
  );
}

function Library({ close }: { close(): void }): VNode {
  const { id, name, firstLine } = current.value;
  const others = useSignal(entries().filter((entry) => entry.isOwn && entry.id !== id));
  const versions = versionsOf(id);
  const closingAfter = (act: () => void) => (): void => {
    close();
    act();
  };
  const suited = examplesFor(topic.value);
  const offer = (example: Example): VNode => (
    <MenuItem
      key={example.file}
      label={example.name}
      detail={example.teaches}
      onClick={closingAfter(() => openExample(example))}
    />
  );
  const discard = (entry: Entry): void => {
    if (!confirm(`Delete “${nameOf(entry)}” and its answers? This cannot be undone.`)) return;
    remove(entry.id);
    others.value = others.value.filter((other) => other !== entry);
  };
  return (
    <div class="programs">
      <div class="menu-form">
        <label class="field">
          This one's name
          <input
            type="text"
            value={name ?? ""}
            placeholder={firstLine}
            {...VERBATIM}
            onInput={(event) => rename(event.currentTarget.value)}
          />
        </label>
      </div>
      <MenuItem label="New program" onClick={closingAfter(() => begin("", {}))} />
      <MenuItem label="Open a file…" onClick={closingAfter(() => picker.current?.click())} />
      {others.value.length > 0 && (
        <fieldset>
          <legend>Kept in this browser</legend>
          {others.value.map((entry) => (
            <div key={entry.id} class="program">
              <MenuItem
                label={nameOf(entry)}
                detail={WHEN.format(entry.used) + (entry.link ? ", from a link" : "")}
                onClick={closingAfter(() => open(entry))}
              />
              <button
                type="button"
                class="small quiet"
                aria-label={`Delete ${nameOf(entry)}`}
                onClick={() => discard(entry)}
              >
                Delete
              </button>
            </div>
          ))}
        </fieldset>
      )}
      <fieldset>
        <legend>Examples for {topic.value.title}</legend>
        {suited.map(offer)}
      </fieldset>
      <details>
        <summary class="menu-item">More examples</summary>
        {EXAMPLES.filter((example) => !suited.includes(example)).map(offer)}
      </details>
      {versions.length > 0 && (
        <fieldset>
          <legend>Earlier texts of this one</legend>
          {versions.map(({ text, replaced }) => (
            <MenuItem
              key={replaced}
              label={`Until ${WHEN.format(replaced)}`}
              detail={firstLineOf(text)}
              onClick={closingAfter(() => restore(text))}
            />
          ))}
        </fieldset>
      )}
    </div>
  );
}
