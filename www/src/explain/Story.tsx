import { Fragment, type VNode } from "preact";
import type { Edit, Equality } from "#wasm/tacflow.js";
import { Inline } from "../controls/sets";
import { applyEdits } from "../source/Editor";
import { go } from "../state/moves";
import {
  changeSyllabus,
  currentWork,
  isComparing,
  isPresenting,
  lesson,
  notice,
  replaceWork,
  syllabus,
} from "../state/store";
import { lessonOf, topicOf } from "../state/topics";

/** What the step says. It is a live region, so a screen reader says it too. */
export function Story(): VNode {
  const { narration, player } = lesson.value ?? {};
  const isMidway = player?.back && player.forward;
  const room = topicOf(syllabus.value.topic).flows ? "midway long" : "midway";
  return (
    <div class={isMidway ? `story ${room}` : "story"}>
      <div aria-live="polite" aria-atomic="true">
        {narration && (
          <>
            <h2>{narration.title}</h2>
            {narration.text && <p>{narration.text}</p>}
            {narration.equation.length > 0 && <Equation lines={narration.equation} />}
          </>
        )}
      </div>
      {player && !player.forward && <WhatNext />}
    </div>
  );
}

/** What there is to do from the answer. */
function WhatNext(): VNode {
  const { offer, nextPage } = lesson.value ?? {};
  const { topic, skip } = syllabus.value;
  const { topics } = lessonOf(topic);
  const next = topics[topics.findIndex(({ value }) => value === topic) + 1];
  return (
    <div class="toolbar what-next">
      <button type="button" class="primary" onClick={() => go("start")}>
        Step through from the start
      </button>
      {topicOf(topic).flows && !isComparing.value && !isPresenting.value && (
        <button
          type="button"
          onClick={() => {
            isComparing.value = true;
          }}
        >
          Compare orders
        </button>
      )}
      {offer && (
        <button type="button" onClick={() => applyUndoably(offer[1])}>
          {offer[0]}
        </button>
      )}
      {skip > 0 && (
        <button type="button" onClick={() => changeSyllabus({ skip: 0 })}>
          Start again
        </button>
      )}
      {nextPage && (
        <button type="button" onClick={() => changeSyllabus({ skip: nextPage[1] })}>
          {nextPage[0]}
        </button>
      )}
      {next && (
        <button type="button" class="quiet" onClick={() => changeSyllabus({ topic: next.value })}>
          Next: {next.label}
        </button>
      )}
    </div>
  );
}

function applyUndoably(edits: Edit[]): void {
  const before = currentWork();
  applyEdits(edits);
  notice.value = {
    text: "The source has been changed.",
    actions: [{ name: "Undo", run: () => replaceWork(before) }],
  };
}

function Equation({ lines }: { lines: Equality[] }): VNode {
  return (
    <div class="equation">
      {lines.map(({ left, right }, index) => (
        // From one step to the next it is the last lines that keep their shape.
        <Fragment key={lines.length - index}>
          <span>{left}</span>
          <span> = </span>
          <span>
            {right.map((item) => (
              <Inline item={item} />
            ))}
          </span>
        </Fragment>
      ))}
    </div>
  );
}
