import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { Choice } from "../controls/Menu";
import { Figure } from "../graph/Figure";
import {
  changeOptions,
  changeSyllabus,
  isOutOfDate,
  lesson,
  options,
  syllabus,
} from "../state/store";
import { lessonOf, topicOf } from "../state/topics";
import { Card } from "./Card";
import { Conventions } from "./Conventions";
import { Prompt } from "./Prompt";
import { ORDERS } from "./presets";
import { Story } from "./Story";
import { Table } from "./Table";

export function ExplanationPane(): VNode {
  const { figure, table, card, prompt } = lesson.value ?? {};
  const prefersTable = useSignal(false);
  return (
    <section
      class={isOutOfDate.value ? "explanation out-of-date" : "explanation"}
      aria-label="Explanation"
    >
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
    </section>
  );
}

function LessonControls(): VNode {
  const { topic } = syllabus.value;
  const [{ topics }, { flows }] = [lessonOf(topic), topicOf(topic)];
  return (
    <div class="toolbar lesson-controls">
      {topics.length > 1 && (
        <Choice
          name="Topic"
          value={topic}
          alternatives={topics}
          onChange={(topic) => changeSyllabus({ topic })}
        />
      )}
      {flows && (
        <Choice
          name="Visiting order"
          value={options.value.order ?? flows}
          alternatives={ORDERS}
          onChange={(order) => changeOptions({ order: order === flows ? undefined : order })}
        />
      )}
      <Conventions />
    </div>
  );
}
