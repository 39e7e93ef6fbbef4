/** The breadcrumb, and the finder that opens from it. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

import catalogue from "#catalogue";
import type { TopicEntry } from "#wasm/tacflow.js";
import { VERBATIM } from "../controls/fields";
import { Menu } from "../controls/Menu";
import { openTopic } from "../state/navigation";
import { topic } from "../state/store";
import { neighbour, search } from "../state/topics";

export function Topics(): VNode {
  const { group, title } = topic.value;
  const label = (
    <>
      <span class="unseen">Topic: </span>
      <span class="group">{group} › </span>
      <strong>{title}</strong>
    </>
  );
  return (
    <nav class="toolbar topics" aria-label="Topics">
      <Menu label={label} class="dropdown breadcrumb">
        {(close) => <Finder close={close} />}
      </Menu>
      <Onward places={-1} name="Previous topic" sign="‹" />
      <Onward places={1} name="Next topic" sign="›" />
    </nav>
  );
}

function Onward({ places, name, sign }: { places: number; name: string; sign: string }): VNode {
  const next = neighbour(topic.value, places);
  return (
    <button
      type="button"
      class="small quiet close"
      aria-label={name}
      title={next?.title}
      aria-disabled={!next}
      onClick={() => next && openTopic(next)}
    >
      {sign}
    </button>
  );
}

function Finder({ close }: { close(): void }): VNode {
  const query = useSignal("");
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    // On a phone, its keyboard would hide the list.
    if (matchMedia("(pointer: fine)").matches) box.current?.focus();
  }, []);
  const found = search(query.value);
  const pick = (picked: TopicEntry | undefined, event: Event): void => {
    event.preventDefault();
    if (!picked) return;
    close();
    openTopic(picked);
  };
  const groups = catalogue.groups.map(([name, about]) => ({
    name,
    about,
    topics: catalogue.topics.filter((each) => each.group === name && found.includes(each)),
  }));
  return (
    <div class="finder">
      <input
        ref={box}
        type="search"
        aria-label="Find a topic"
        placeholder="Find a topic: try “gen kill”, “McCabe” or “phi”"
        {...VERBATIM}
        onInput={(event) => {
          query.value = event.currentTarget.value;
        }}
        onKeyDown={(event) => event.key === "Enter" && pick(found[0], event)}
      />
      <p role="status">{found.length === 0 && "No topic has all those words."}</p>
      <div class="groups">
        {groups
          .filter(({ topics }) => topics.length > 0)
          .map(({ name, about, topics }) => (
            <section key={name} aria-label={name}>
              <h2>{name}</h2>
              <small>{about}</small>
              {topics.map((each) => (
                <a
                  key={each.name}
                  class="menu-item"
                  href={`#topic=${each.name}`}
                  title={each.why}
                  aria-current={each === (query.value ? found[0] : topic.value) || undefined}
                  onClick={(event) => event.ctrlKey || event.metaKey || pick(each, event)}
                >
                  {each.title}
                </a>
              ))}
            </section>
          ))}
      </div>
    </div>
  );
}
