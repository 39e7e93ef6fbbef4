/** Setting work, and marking it. */

import type { VNode } from "preact";

import { MenuItem } from "../controls/Menu";
import { assigning, filesToMark } from "../state/panes";
import { syllabus, topic } from "../state/store";
import { topicOf } from "../state/topics";
import { Downloads, type Format } from "./Export";
import { NewExercise } from "./NewExercise";

const BLANK: Format = ["Blank", "worksheet.html", { worksheet: false }];
const WITH_KEY: Format = ["With its key", "worksheet-key.html", { worksheet: true }];

export function Teach({ close }: { close(): void }): VNode {
  const { title } = topic.value.isAnalysis ? topic.value : topicOf("liveness");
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
        <legend>A class</legend>
        <MenuItem
          label="Set a class…"
          detail="An exercise, a link, a sheet and a key for each student"
          onClick={() => {
            close();
            assigning.value = {};
          }}
        />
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
