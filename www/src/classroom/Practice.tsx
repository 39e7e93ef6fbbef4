/** The questions of one stage. The wasm marks and diagnoses what is typed. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import catalogue from "#catalogue";
import type { Attempt, PracticeView, QuestionView, Stage } from "#wasm/tacflow.js";
import { VERBATIM } from "../controls/fields";
import { type Alternative, Choice, Menu } from "../controls/Menu";
import { amended, hasOthers } from "../state/answers";
import { download } from "../state/making";
import { answers, attempts, changeSyllabus, graph, lesson, syllabus } from "../state/store";
import { NewExercise } from "./NewExercise";

function stages(): Alternative<Stage>[] {
  const words =
    catalogue.choices.words.find(({ value }) => value === syllabus.value.words)?.label ?? "";
  return [
    { value: "leaders", label: "Leaders" },
    { value: "locals", label: words.replace(",", " and") },
    { value: "passes", label: "in and out, pass by pass" },
    { value: "final", label: "in and out, in the end" },
    { value: "dominators", label: "Dominators" },
  ];
}

function amend(questions: string[], changes: Attempt): void {
  if (graph.value) answers.value = amended(answers.value, graph.value, questions, changes);
}

export function Practice({ stage }: { stage: Stage }): VNode {
  const { narration, practice } = lesson.value ?? {};
  return (
    <>
      <div class="toolbar lesson-controls">
        <Choice
          name="What to practise"
          value={stage}
          alternatives={stages()}
          onChange={(stage) => changeSyllabus({ stage })}
        />
        <Menu label="New exercise">{(close) => <NewExercise close={close} />}</Menu>
      </div>
      {narration && practice && (
        <>
          <div class="story">
            <h3>{narration.title}</h3>
            <p>{narration.text}</p>
          </div>
          <Questions practice={practice} stage={stage} />
        </>
      )}
    </>
  );
}

function Questions({ practice, stage }: { practice: PracticeView; stage: Stage }): VNode {
  const { questions, choices, file } = practice;
  const active = useSignal("");
  const right = questions.filter(({ isRight }) => isRight).length;
  const next = stages()[stages().findIndex(({ value }) => value === stage) + 1];
  const ids = questions.map(({ id }) => id);
  return (
    <div class="details practice" inert={!graph.value}>
      {graph.value && hasOthers(answers.value, graph.value) && (
        <p>Your answers for another number of blocks are kept, and return with that graph.</p>
      )}
      <ol aria-label="Questions">
        {questions.map((question) => (
          <li
            key={question.id}
            data-points={question.link}
            onFocusIn={({ target }) => {
              if (target instanceof HTMLInputElement) active.value = question.id;
            }}
          >
            <Question question={question} choices={active.value === question.id ? choices : []} />
          </li>
        ))}
      </ol>
      <div class="toolbar">
        <button type="button" class="primary" onClick={() => amend(ids, { checked: true })}>
          Check
        </button>
        <span role="status">
          {right} of {questions.length} right
        </span>
        {next && right === questions.length && (
          <button type="button" onClick={() => changeSyllabus({ stage: next.value })}>
            Next: {next.label}
          </button>
        )}
        <button type="button" class="quiet" onClick={() => download("answers.txt", file)}>
          Download my answers
        </button>
      </div>
    </div>
  );
}

interface QuestionProps {
  question: QuestionView;
  choices: PracticeView["choices"];
}

function Question({ question, choices }: QuestionProps): VNode {
  const { id, name, given, isRight, remarks, nextHint } = question;
  const { text = "", hints = 0 } = attempts.value.get(id) ?? {};
  const write = (text: string): void => amend([id], { text, checked: false });
  const toggle = (choice: string): void =>
    write(
      (given.includes(choice)
        ? given.filter((other) => other !== choice)
        : [...given, choice]
      ).join(" "),
    );
  const verdict = typeof isRight === "boolean" ? (isRight ? "Right" : "Not yet") : undefined;
  // A box that has not been touched holds no mistake.
  const isMistaken = isRight === false && text !== "";
  return (
    <>
      <div class="question" data-verdict={isMistaken ? "wrong" : isRight ? "right" : undefined}>
        <label class="code">
          <span>{name}</span>
          <input
            type="text"
            value={text}
            aria-invalid={isMistaken}
            {...VERBATIM}
            onInput={(event) => write(event.currentTarget.value)}
            onKeyDown={({ key }) => key === "Enter" && amend([id], { checked: true })}
          />
        </label>
        <strong>{verdict}</strong>
        {nextHint && (
          <button
            type="button"
            class="small quiet"
            onClick={() => amend([id], { hints: hints + 1 })}
          >
            {nextHint}
          </button>
        )}
      </div>
      {choices.length > 0 && (
        <div class="toolbar choices">
          {choices.map(([choice, link]) => (
            <button
              key={choice}
              type="button"
              class="small code"
              data-points={link}
              aria-pressed={given.includes(choice)}
              onClick={() => toggle(choice)}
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
