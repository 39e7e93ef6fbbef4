/** A run of the program, beside any topic. It has a client of its own, so it never holds up a step. */

import { computed, useSignal, useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";

import { Inline } from "../controls/sets";
import { Client, type Outcome } from "../engine/client";
import { Inputs } from "../explain/Prompt";
import { Printed } from "../explain/Story";
import { isRunOpen } from "../state/panes";
import { changeSyllabus, program, syllabus, topic } from "../state/store";

const inputs = computed(() => syllabus.value.inputs);

/** The version of the pipeline's that is on show, as JSON, so that the same one is not asked for twice. */
const shown = computed(() => {
  const { passes, repeats, version } = syllabus.value;
  return JSON.stringify(topic.value.isPipeline || !version ? {} : { passes, repeats, version });
});

export function RunDrawer(): VNode {
  const outcome = useSignal<Outcome | undefined>(undefined);
  const failure = useSignal("");
  const client = useMemo(
    () =>
      new Client(
        {
          answered(latest) {
            [outcome.value, failure.value] = [latest, ""];
          },
          failed(cause) {
            failure.value = `It could not be run: ${cause}.`;
          },
        },
        "full",
      ),
    [],
  );
  useEffect(() => () => client.close(), []);
  useSignalEffect(() =>
    client.ask({
      program: program.value,
      request: { syllabus: { topic: "run", inputs: inputs.value, ...JSON.parse(shown.value) } },
    }),
  );

  const { status, screen, request, program: ran } = outcome.value ?? {};
  const { narration, prompt } = (status?.summary && screen?.lesson) || {};
  const isBehind = ran !== program.value || request?.syllabus?.inputs !== inputs.value;
  const remark =
    failure.value ||
    screen?.unavailable ||
    (status && "There is no program to run, or it has errors.");
  const close = (): void => {
    isRunOpen.value = false;
  };
  return (
    <section
      class="drawer"
      aria-label="Run"
      aria-busy={isBehind}
      data-stale={isBehind ? "behind" : undefined}
    >
      <div class="prompt">
        {prompt && typeof prompt === "object" && "inputs" in prompt && prompt.inputs.length > 0 && (
          <Inputs names={prompt.inputs} />
        )}
      </div>
      <div class="outcome" role="status">
        {narration && !failure.value ? (
          <>
            <h3>{narration.title}</h3>
            {narration.text && <p>{narration.text}</p>}
            {narration.equation.map(({ left, right }) => (
              <p key={left} class="code">
                {left} ={" "}
                {right.map((item) => (
                  <Inline item={item} />
                ))}
              </p>
            ))}
          </>
        ) : (
          (remark ?? <progress aria-label="Running" />)
        )}
      </div>
      {narration?.output && <Printed output={narration.output} />}
      <div class="toolbar">
        <button
          type="button"
          class="small"
          onClick={() => {
            close();
            changeSyllabus({ topic: "run", stage: undefined });
          }}
        >
          Step through it
        </button>
        <button type="button" class="small quiet close" aria-label="Close the run" onClick={close}>
          ×
        </button>
      </div>
    </section>
  );
}
