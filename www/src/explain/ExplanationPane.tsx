import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import catalogue from "#catalogue";
import type { Order } from "#wasm/tacflow.js";
import { Practice } from "../classroom/Practice";
import { Choice } from "../controls/Menu";
import { Figure } from "../graph/Figure";
import { seek } from "../state/moves";
import {
  answer,
  changeOptions,
  isLate,
  lesson,
  options,
  projectedFigure,
  staleness,
  syllabus,
} from "../state/store";
import { topicOf } from "../state/topics";
import { Card } from "./Card";
import { Conventions } from "./Conventions";
import { Orders } from "./Orders";
import { Prompt } from "./Prompt";
import { Story } from "./Story";
import { Table } from "./Table";
import { TopicChoice } from "./TopicChoice";

export function ExplanationPane(): VNode {
  const { stage } = syllabus.value;
  return (
    <section
      class="explanation"
      data-stale={staleness.value}
      aria-busy={isLate.value}
      aria-label="Explanation"
    >
      {stage ? <Practice stage={stage} /> : <Lesson />}
    </section>
  );
}

function Lesson(): VNode {
  const { card, prompt } = lesson.value ?? {};
  return (
    <>
      <LessonControls />
      <Story />
      {prompt && <Prompt prompt={prompt} />}
      <Details key={answer.value?.request.syllabus?.topic} />
      {card && <Card card={card} />}
    </>
  );
}

/** The table, or the figure that says the same. */
function Details(): VNode {
  const { table, figure: offered } = lesson.value ?? {};
  const figure = projectedFigure.value ? undefined : offered;
  const choice = useSignal<boolean | undefined>(undefined);
  const prefersTable = choice.value ?? figure?.prominence === "background";
  return (
    <div class="details">
      {figure && (
        <nav class="tabs" aria-label="Details">
          {[figure.title, "Table"].map((name, index) => (
            <button
              key={name}
              type="button"
              aria-current={prefersTable === (index === 1) || undefined}
              onClick={() => {
                choice.value = index === 1;
              }}
            >
              {name}
            </button>
          ))}
        </nav>
      )}
      {figure && !prefersTable ? (
        <Figure figure={figure} />
      ) : (
        table && table.rowCount > 0 && <Table table={table} />
      )}
    </div>
  );
}

function LessonControls(): VNode {
  const { flows } = topicOf(syllabus.value.topic);
  const order = options.value.order ?? flows;
  const costs = lesson.value?.orders ?? [];
  const pick = (order: Order): void =>
    changeOptions({ order: order === flows ? undefined : order });
  const stepThrough = (order: Order): void => {
    pick(order);
    seek(0);
  };
  return (
    <>
      <div class="toolbar lesson-controls">
        <TopicChoice />
        {flows && order && (
          <Choice
            name="Visiting order"
            value={order}
            alternatives={catalogue.choices.order}
            onChange={pick}
          />
        )}
        <Conventions />
      </div>
      {order && costs.length > 0 && <Orders costs={costs} current={order} onPick={stepThrough} />}
    </>
  );
}
