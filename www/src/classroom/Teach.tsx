/** Setting work, and marking it. */

import type { VNode } from "preact";

import { MenuItem } from "../controls/Menu";
import { filesToMark } from "../state/panes";
import { syllabus, topic } from "../state/store";
import { topicOf } from "../state/topics";
import { Downloads, type Format } from "./Export";
import { NewExercise } from "./NewExercise";

const BLANK: Format = ["Blank", "worksheet.html", { worksheet: false }];
const WITH_KEY: Format = ["With its key", "worksheet-key.html", { worksheet: true }];

export function Teach({ close }: { close(): void }): VNode {
  const liveness = topicOf("liveness");
  const { title } = topic.value.isAnalysis ? topic.value : liveness;
  return (
    <>
      <NewExercise close={close} />
      {/* In practice, nothing on offer holds an answer. */}
      <Downloads
        name={`Worksheet: ${title}`}
        formats={syllabus.value.stage ? [BLANK] : [BLANK, WITH_KEY]}
        close={close}
      />
      <fieldset>
        <legend>Marks: {liveness.title}</legend>
        <MenuItem
          label="Mark answers…"
          onClick={() => {
            close();
            filesToMark.value = [];
          }}
        />
      </fieldset>
    </>
  );
}
