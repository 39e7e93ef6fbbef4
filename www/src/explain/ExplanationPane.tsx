import type { VNode } from "preact";
import { Choice } from "../controls/Menu";
import { changeOptions, isOutOfDate, lesson, options, syllabus } from "../state/store";
import { Card } from "./Card";
import { Conventions } from "./Conventions";
import { ORDERS } from "./presets";
import { Story } from "./Story";
import { Table } from "./Table";

export function ExplanationPane(): VNode {
  const view = lesson.value;
  return (
    <section
      class={isOutOfDate.value ? "explanation out-of-date" : "explanation"}
      aria-label="Explanation"
    >
      <LessonControls />
      <Story />
      {view && view.table.rowCount > 0 && <Table table={view.table} />}
      {view?.card && <Card card={view.card} />}
    </section>
  );
}

function LessonControls(): VNode {
  return (
    <div class="toolbar lesson-controls">
      {syllabus.value.lesson === "dataFlow" && (
        <Choice
          name="Visiting order"
          value={options.value.order ?? "backward"}
          alternatives={ORDERS}
          onChange={(order) => changeOptions({ order })}
        />
      )}
      <Conventions />
    </div>
  );
}
