import { Fragment, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Equality, Output } from "#wasm/tacflow.js";
import { useFitting } from "../controls/fitting";
import { Inline } from "../controls/sets";
import { go } from "../state/moves";
import { openRules } from "../state/navigation";
import { changeSyllabus, isComparing, isPresenting, lesson, syllabus, topic } from "../state/store";
import { OWN } from "../state/topics";
import { Result } from "./Result";

/** What the step says. It is a live region, so a screen reader says it too. */
export function Story(): VNode {
  const { narration, player } = lesson.value ?? {};
  const isMidway = player?.back && player.forward;
  const story = useFitting<HTMLDivElement>();
  const room = topic.value.flows ? "midway long" : "midway";
  return (
    <div ref={story} class={isMidway ? `story ${room}` : "story"}>
      <div aria-live="polite" aria-atomic="true">
        {narration && (
          <>
            <h3 class={narration.title === topic.value.title ? "unseen" : undefined}>
              {narration.title}
            </h3>
            {narration.text && <p>{narration.text}</p>}
            {narration.equation.length > 0 && <Equation lines={narration.equation} />}
          </>
        )}
      </div>
      {narration?.output && <Printed output={narration.output} />}
      {player && !player.forward && <WhatNext />}
    </div>
  );
}

/** What there is to do from the answer. */
function WhatNext(): VNode {
  const { hasResult, nextPage } = lesson.value ?? {};
  const { skip } = syllabus.value;
  const { name, rules } = topic.value;
  return (
    <div class="toolbar what-next">
      <button type="button" class="primary" onClick={() => go("start")}>
        Step through from the start
      </button>
      {topic.value.flows && !isComparing.value && !isPresenting.value && (
        <button
          type="button"
          onClick={() => {
            isComparing.value = true;
          }}
        >
          Compare orders
        </button>
      )}
      {rules && name !== OWN && !isPresenting.value && (
        <button type="button" onClick={() => openRules(rules)}>
          Change the rules
        </button>
      )}
      {hasResult && <Result />}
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
    </div>
  );
}

/** What a run has printed, scrolled to its end. */
export function Printed({ output: { text: lines, earlier } }: { output: Output }): VNode {
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => box.current?.scrollTo(0, box.current.scrollHeight), [lines]);
  return (
    <figure class="output">
      <figcaption>
        Output{earlier > 0 && `, without its first ${earlier.toLocaleString("en")} lines`}
      </figcaption>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <pre ref={box} tabIndex={0}>
        {lines}
      </pre>
    </figure>
  );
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
