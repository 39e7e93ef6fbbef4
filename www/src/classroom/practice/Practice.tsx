/** The questions of one topic, or of one stage of it. The wasm marks and diagnoses what is typed. */

import { useSignal, useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";

import catalogue from "#catalogue";
import type { PracticeView, Stage } from "#wasm/tacflow.js";
import { type Alternative, Choice, Menu } from "../../controls/Menu";
import { hasOthers } from "../../state/answers";
import {
  answers,
  changeSyllabus,
  graph,
  handsIn,
  isBehind,
  lesson,
  paper,
  syllabus,
  topic,
} from "../../state/store";
import { topicOf } from "../../state/topics";
import { NewExercise } from "../NewExercise";
import { amend, usePicking } from "./answering";
import { handIn, MyAnswers } from "./MyAnswers";
import { Progress } from "./Progress";
import { Question } from "./Question";
import { record } from "./results";

/** A stage, and the topic that it is of. */
type Place = `${Stage} ${string}`;

/** What there is to do on this program, in order: a paper's topics, or else the stages of this one. */
function places(): Alternative<Place>[] {
  const { name, stages } = topic.value;
  if (paper.value?.topics.includes(name))
    return paper.value.topics.map((each) => ({
      value: `questions ${each}`,
      label: topicOf(each).title,
    }));
  if (stages[0] === "questions") return [];
  const words = catalogue.choices.words.find(({ value }) => value === syllabus.value.words);
  return [
    { value: "leaders blocks", label: "Leaders" },
    { value: "locals liveness", label: words?.label.replace(",", " and") ?? "" },
    { value: "passes liveness", label: "in and out, pass by pass" },
    { value: "final liveness", label: "in and out, in the end" },
    { value: "questions liveness", label: "All four sets at once" },
    { value: "dominators dominators", label: "Dominators" },
    { value: "questions dominators", label: "Dominators, to paste" },
  ];
}

function go(place: Place): void {
  const [stage, topic] = place.split(" ") as [Stage, string];
  changeSyllabus({ stage, topic });
}

export function Practice({ stage }: { stage: Stage }): VNode {
  const { narration, practice } = lesson.value ?? {};
  const [all, here] = [places(), `${stage} ${topic.value.name}` as const];
  const at = all.findIndex(({ value }) => value === here);
  return (
    <>
      <div class="toolbar lesson-controls">
        {all.length > 1 && (
          <Choice name="What to practise" value={here} alternatives={all} onChange={go} />
        )}
        {paper.value && at >= 0 && all.length > 1 && (
          <small>
            {at + 1} of {all.length}
          </small>
        )}
        {!handsIn.value && (
          <>
            <Menu label="New exercise">{(close) => <NewExercise close={close} />}</Menu>
            <Menu label="Progress">{(close) => <Progress close={close} />}</Menu>
          </>
        )}
      </div>

      {narration && practice && (
        <>
          <div class="story">
            {narration.title !== topic.value.title && <h3>{narration.title}</h3>}
            <p>{narration.text}</p>
          </div>
          <Questions key={here} practice={practice} next={all[at + 1]} />
        </>
      )}
    </>
  );
}

interface QuestionsProps {
  practice: PracticeView;
  next?: Alternative<Place>;
}

function Questions({ practice: { questions, exhibit, unasked }, next }: QuestionsProps): VNode {
  const focused = useSignal<string>();
  const active = questions.find(({ id }) => id === focused.value) ?? questions[0];
  usePicking(active);
  // Not the questions that are drawn, which for a moment can be those of the topic before.
  useSignalEffect(() => {
    if (!isBehind.value) record(topic.value.name, lesson.value?.practice?.questions ?? []);
  });
  const right = questions.filter(({ isRight }) => isRight).length;
  const onward = next && (paper.value || right === questions.length) && (
    <button type="button" onClick={() => go(next.value)}>
      Next: {next.label}
    </button>
  );
  if (questions.length === 0) {
    return (
      <div class="details practice">
        <p>
          There are no questions here{unasked && `: ${unasked}`}. A new exercise will have some.
        </p>
        <div class="toolbar">{onward}</div>
      </div>
    );
  }
  return (
    <div class="details practice" inert={!graph.value}>
      {graph.value && hasOthers(answers.value, graph.value) && (
        <p>Your answers for other blocks are kept, and return with that graph.</p>
      )}
      {unasked && <p>There is no program to write: {unasked}.</p>}
      {exhibit && <pre>{exhibit}</pre>}
      <ol
        aria-label="Questions"
        style={{ "--longest": Math.max(...questions.map(({ name }) => name.length)) }}
      >
        {questions.map((question) => (
          <li
            key={question.id}
            data-points={question.link}
            onFocusIn={({ target }) => {
              if (!(target instanceof HTMLButtonElement)) focused.value = question.id;
            }}
          >
            <Question
              question={question}
              isActive={question === active}
              showsChoices={focused.value !== undefined}
            />
          </li>
        ))}
      </ol>
      <div class="toolbar">
        {handsIn.value ? (
          <>
            {onward}
            <button type="button" class={next ? undefined : "primary"} onClick={handIn}>
              Download my answers
            </button>
          </>
        ) : (
          <>
            <button
              type="button"
              class="primary"
              onClick={() => amend(questions, { checked: true })}
            >
              Check
            </button>
            <span role="status">
              {right} of {questions.length} right
            </span>
            {onward}
            <Menu label="My answers" class="dropdown quiet">
              {(close) => <MyAnswers close={close} />}
            </Menu>
          </>
        )}
      </div>
    </div>
  );
}
