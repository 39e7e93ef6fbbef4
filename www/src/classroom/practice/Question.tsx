import type { TargetedInputEvent, VNode } from "preact";

import type { QuestionView } from "#wasm/tacflow.js";
import { VERBATIM } from "../../controls/fields";
import { attempts } from "../../state/store";
import { amend, choose, write } from "./answering";

interface QuestionProps {
  question: QuestionView;
  /** Whether clicks on the graph are for this one. */
  isActive: boolean;
  showsChoices: boolean;
}

export function Question({ question, isActive, showsChoices }: QuestionProps): VNode {
  const { id, name, form, given, choices, isRight, remarks, nextHint } = question;
  const { text = "", hints = 0 } = attempts.value.get(id) ?? {};
  const verdict = typeof isRight === "boolean" ? (isRight ? "Right" : "Not yet") : undefined;
  // A box that has not been touched holds no mistake.
  const isMistaken = isRight === false && text !== "";
  const box = {
    ...VERBATIM,
    value: text,
    "aria-invalid": isMistaken,
    onInput: (event: TargetedInputEvent<HTMLInputElement | HTMLTextAreaElement>): void =>
      write(question, event.currentTarget.value),
  };
  return (
    <>
      <div
        class="question"
        data-verdict={isMistaken ? "wrong" : isRight ? "right" : undefined}
        data-active={(isActive && choices.length > 0) || undefined}
      >
        {/* biome-ignore lint/a11y/noLabelWithoutControl: it has one of two */}
        <label class="code">
          <span>{name}</span>
          {form === "code" ? (
            <textarea rows={12} wrap="off" {...box} />
          ) : (
            <input
              type="text"
              {...box}
              onKeyDown={({ key }) => key === "Enter" && amend([question], { checked: true })}
            />
          )}
        </label>
        <strong>{verdict}</strong>
        {nextHint && (
          <button
            type="button"
            class="small quiet"
            onClick={() => amend([question], { hints: hints + 1 })}
          >
            {nextHint}
          </button>
        )}
      </div>
      {isActive && showsChoices && choices.length > 0 && (
        <div class="toolbar choices">
          {choices.map(([choice, link]) => (
            <button
              key={choice}
              type="button"
              class="small code"
              data-points={link}
              aria-pressed={typeof form === "object" ? undefined : given.includes(choice)}
              onClick={() => choose(question, choice)}
            >
              {choice}
            </button>
          ))}
        </div>
      )}
      <div aria-live="polite">
        {remarks.map((remark) => (
          <p key={remark}>{remark}</p>
        ))}
      </div>
    </>
  );
}
