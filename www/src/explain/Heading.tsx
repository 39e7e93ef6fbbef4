/** What the topic is, why anyone cares, and what a newcomer can do about it. */

import { effect } from "@preact/signals";
import type { VNode } from "preact";

import { Fold } from "../frame/Fold";
import { departures } from "../frame/Textbook";
import { current } from "../state/documents";
import { bestFor } from "../state/examples";
import { openExample } from "../state/loading";
import { hasBegun } from "../state/preferences";
import {
  answer,
  isBehind,
  isEmbedded,
  isPresenting,
  lesson,
  settings,
  syllabus,
  topic,
} from "../state/store";

effect(() => {
  if (settings.value.position || current.value.isOwn) hasBegun.value = true;
});

export function Heading(): VNode {
  const { player } = lesson.value ?? {};
  const isMidway = player?.back && player.forward;
  const { follow } = syllabus.value;
  const conventions = departures();
  return (
    <div class={isMidway ? "heading midway" : "heading"}>
      <div class="toolbar">
        <h2>{topic.value.title}</h2>
        <Fold pane="explanation" />
      </div>
      {!isMidway && !syllabus.value.stage && <p class="why">{topic.value.why}</p>}
      {conventions.length > 0 && <p class="departures">Textbook: {conventions.join(" · ")}</p>}
      {follow && topic.value.isAnalysis && (
        <p class="departures">The sets show only {follow}. The words are about everything.</p>
      )}
      {!isMidway && !isPresenting.value && !isEmbedded && <Advice />}
    </div>
  );
}

function Advice(): VNode | null {
  const remark = answer.value?.screen.unavailable
    ? "This topic cannot be shown for this program."
    : lesson.value?.idle;
  if (remark && !isBehind.value) {
    return (
      <p class="advice">
        {remark}{" "}
        <button type="button" class="link" onClick={() => openExample(bestFor(topic.value))}>
          Open an example
        </button>
      </p>
    );
  }
  if (hasBegun.value || current.value.link || syllabus.value.stage) return null;
  return (
    <p class="advice">
      <strong>New here?</strong> Paste your own program over the source, or step through this one.
    </p>
  );
}
