/** The questions of one stage. The wasm marks and diagnoses what is typed. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Attempt, PracticeView, QuestionView, Stage } from "#wasm/tacflow.js";
import { VERBATIM } from "../controls/fields";
import { type Alternative, Choice } from "../controls/Menu";
import { Conventions } from "../explain/Conventions";
import { download } from "../state/making";
import { change, changeSyllabus, lesson, settings } from "../state/store";
import { NewExercise } from "./NewExercise";

const STAGES: Alternative<Stage>[] = [
  { value: "leaders", label: "Leaders" },
  { value: "locals", label: "use and def" },
  { value: "passes", label: "in and out, pass by pass" },
  { value: "final", label: "in and out, in the end" },
  { value: "dominators", label: "Dominators" },
];

function attemptAt(name: string): Required<Attempt> {
  return new Map(settings.value.attempts).get(name) ?? { text: "", checked: false, hints: 0 };
}

function amend(names: string[], changes: Attempt): void {
  const attempts = new Map(settings.value.attempts);
  for (const name of names) attempts.set(name, { ...attemptAt(name), ...changes });
  change({ attempts: [...attempts] });
}

export function Practice({ stage }: { stage: Stage }): VNode {
  const { narration, practice } = lesson.value ?? {};
  return (
    <>
      <div class="toolbar lesson-controls">
        <Choice
          name="What to practise"
          value={stage}
          alternatives={STAGES}
          onChange={(stage) => changeSyllabus({ stage })}
        />
        <NewExercise />
        <Conventions />
      </div>
      {narration && practice && (
        <>
          <div class="story">
            <h2>{narration.title}</h2>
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
  const next = STAGES[STAGES.findIndex(({ value }) => value === stage) + 1];
  const names = questions.map(({ name }) => name);
  return (
    <div class="details practice">
      <ol aria-label="Questions">
        {questions.map((question) => (
          <li
            key={question.name}
            data-points={question.link}
            onFocusIn={({ target }) => {
              if (target instanceof HTMLInputElement) active.value = question.name;
            }}
          >
            <Question question={question} choices={active.value === question.name ? choices : []} />
          </li>
        ))}
      </ol>
      <div class="toolbar">
        <button type="button" class="primary" onClick={() => amend(names, { checked: true })}>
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
  const { name, given, isRight, remarks, nextHint } = question;
  const { text, hints } = attemptAt(name);
  const write = (text: string): void => amend([name], { text, checked: false });
  const toggle = (choice: string): void =>
    write(
      (given.includes(choice)
        ? given.filter((other) => other !== choice)
        : [...given, choice]
      ).join(" "),
    );
  const verdict = typeof isRight === "boolean" ? (isRight ? "Right" : "Not yet") : undefined;
  return (
    <>
      <div class="question" data-verdict={verdict}>
        <label class="code">
          <span>{name}</span>
          <input
            type="text"
            value={text}
            aria-invalid={isRight === false}
            {...VERBATIM}
            onInput={(event) => write(event.currentTarget.value)}
            onKeyDown={({ key }) => key === "Enter" && amend([name], { checked: true })}
          />
        </label>
        <strong>{verdict}</strong>
        {nextHint && (
          <button
            type="button"
            class="small quiet"
            onClick={() => amend([name], { hints: hints + 1 })}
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
