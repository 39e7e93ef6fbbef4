import type { VNode } from "preact";

import type { Order, TableKind } from "#wasm/tacflow.js";
import { lazy } from "../controls/lazy";
import { seek } from "../state/moves";
import {
  change,
  changeOptions,
  flows,
  isWaiting,
  lesson,
  options,
  settings,
  staleness,
  syllabus,
  topic,
} from "../state/store";
import { OWN } from "../state/topics";
import { Card } from "./Card";
import { Heading } from "./Heading";
import { Orders } from "./Orders";
import { Prompt } from "./Prompt";
import { Story } from "./Story";
import { Table } from "./Table";

const Practice = lazy(async () => (await import("../classroom")).Practice);

const Rules = lazy(async () => (await import("../classroom")).Rules, null);

const TABLES: [TableKind, string][] = [
  ["sets", "Sets"],
  ["passes", "Passes side by side"],
  ["matrix", "Matrix"],
];

export function ExplanationPane(): VNode {
  const { stage } = syllabus.value;
  return (
    <section
      class="explanation"
      data-stale={staleness.value}
      aria-busy={isWaiting.value}
      aria-label="Explanation"
    >
      <Heading />
      {stage ? <Practice stage={stage} /> : <Lesson />}
    </section>
  );
}

function Lesson(): VNode {
  const { card, prompt } = lesson.value ?? {};
  return (
    <>
      <Story />
      {topic.value.name === OWN ? <Rules /> : prompt && <Prompt prompt={prompt} />}
      <Details />
      {card && <Card card={card} />}
    </>
  );
}

function Details(): VNode {
  const { table, orders = [], prompt } = lesson.value ?? {};
  const [direction, { isAnalysis }] = [flows.value, topic.value];
  const hasGrid = prompt instanceof Object && "values" in prompt;
  const stepThrough = (order: Order): void => {
    changeOptions({ order: order === direction ? undefined : order });
    seek(0);
  };
  return (
    <div class="details">
      {direction && orders.length > 0 && (
        <Orders costs={orders} current={options.value.order ?? direction} onPick={stepThrough} />
      )}
      {isAnalysis && table && (
        <nav class="tabs" aria-label="Tables">
          {TABLES.map(([kind, name]) => (
            <button
              key={kind}
              type="button"
              aria-current={settings.value.table === kind || undefined}
              onClick={() => change({ table: kind })}
            >
              {hasGrid && kind === "sets" ? "Grid" : name}
            </button>
          ))}
        </nav>
      )}
      {table && table.rowCount > 0 && <Table key={topic.value.name} table={table} />}
    </div>
  );
}
