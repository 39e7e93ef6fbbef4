import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Order } from "#wasm/tacflow.js";
import { Practice } from "../classroom/Practice";
import { Choice } from "../controls/Menu";
import { Figure } from "../graph/Figure";
import { seek } from "../state/moves";
import { changeOptions, isComparing, isOutOfDate, lesson, options, syllabus } from "../state/store";
import { topicOf } from "../state/topics";
import { Card } from "./Card";
import { Conventions } from "./Conventions";
import { Orders } from "./Orders";
import { Prompt } from "./Prompt";
import { ORDERS } from "./presets";
import { Story } from "./Story";
import { Table } from "./Table";
import { TopicChoice } from "./TopicChoice";

export function ExplanationPane(): VNode {
  const { stage } = syllabus.value;
  return (
    <section
      class={isOutOfDate.value ? "explanation out-of-date" : "explanation"}
      aria-label="Explanation"
    >
      {stage ? <Practice stage={stage} /> : <Lesson />}
    </section>
  );
}

function Lesson(): VNode {
  const { figure, table, card, prompt } = lesson.value ?? {};
  const prefersTable = useSignal(false);
  return (
    <>
      <LessonControls />
      <Story />
      {prompt && <Prompt prompt={prompt} />}
      <div class="details">
        {figure && (
          <nav class="tabs" aria-label="Details">
            {[figure.title, "As a table"].map((name, index) => (
              <button
                key={name}
                type="button"
                aria-current={prefersTable.value === (index === 1) || undefined}
                onClick={() => {
                  prefersTable.value = index === 1;
                }}
              >
                {name}
              </button>
            ))}
          </nav>
        )}
        {figure && !prefersTable.value ? (
          <Figure figure={figure} />
        ) : (
          table && table.rowCount > 0 && <Table table={table} />
        )}
      </div>
      {card && <Card card={card} />}
    </>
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
          <>
            <Choice name="Visiting order" value={order} alternatives={ORDERS} onChange={pick} />
            <button
              type="button"
              aria-pressed={isComparing.value}
              aria-label="Compare orders"
              onClick={() => {
                isComparing.value = !isComparing.value;
              }}
            >
              Compare
            </button>
          </>
        )}
        <Conventions />
      </div>
      {order && costs.length > 0 && <Orders costs={costs} current={order} onPick={stepThrough} />}
    </>
  );
}
