/** Answers as a file: one to hand in, or one that the student's own program has printed. */

import { batch, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import * as v from "valibot";

import { VERBATIM } from "../../controls/fields";
import { MenuItem } from "../../controls/Menu";
import { messageOf } from "../../engine/errors";
import { download, make, reportingFailure } from "../../state/making";
import { preference } from "../../state/preferences";
import { answers, notice, paper, syllabus } from "../../state/store";
import { amend } from "./answering";

const ownName = preference("name", v.string(), "");

export function handIn(): void {
  const student = paper.value?.student ?? (ownName.value.trim() || undefined);
  const words = student?.match(/[\p{L}\p{N}]+/gu) ?? [];
  reportingFailure(async () =>
    download(`${["answers", ...words].join("-")}.txt`, await make({ handIn: student })),
  );
}

/** Fills the boxes from a text, and checks them. What they held can be had back. */
async function fill(text: string): Promise<void> {
  const given: [id: string, text: string][] = JSON.parse(await make({ answers: text }));
  const before = answers.value;
  const undo = (): void => {
    [answers.value, notice.value] = [before, undefined];
  };
  batch(() => {
    for (const [id, text] of given) amend([{ id }], { text, checked: true });
    notice.value = {
      text: `${given.length} of your answers are filled in and checked. In the graph, + is what a set lacks and − what it has too many.`,
      actions: [{ name: "Undo", run: undo }],
    };
  });
}

export function MyAnswers({ close }: { close(): void }): VNode {
  const [pasted, problem] = [useSignal(""), useSignal("")];
  const check = (): Promise<void> =>
    fill(pasted.value).then(close, (error: unknown) => {
      problem.value = `That cannot be read: ${messageOf(error)}.`;
    });
  return (
    <>
      <fieldset>
        <legend>To hand in</legend>
        {!paper.value?.student && (
          <div class="menu-form">
            <label class="field">
              Your name or id
              <input
                type="text"
                value={ownName.value}
                onInput={(event) => {
                  ownName.value = event.currentTarget.value;
                }}
              />
            </label>
          </div>
        )}
        <MenuItem
          label="Download my answers"
          onClick={() => {
            close();
            handIn();
          }}
        />
      </fieldset>
      {syllabus.value.stage === "questions" && (
        <fieldset class="menu-form">
          <legend>From your own program</legend>
          <label class="typed">
            What it printed, as text or JSON
            <textarea
              class="code"
              rows={5}
              wrap="off"
              value={pasted.value}
              {...VERBATIM}
              onInput={(event) => {
                [pasted.value, problem.value] = [event.currentTarget.value, ""];
              }}
            />
          </label>
          <small class="wrong" role="alert">
            {problem.value}
          </small>
          <button type="button" disabled={!pasted.value.trim()} onClick={check}>
            Show the differences
          </button>
        </fieldset>
      )}
    </>
  );
}
