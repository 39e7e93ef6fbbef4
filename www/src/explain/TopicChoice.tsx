import type { VNode } from "preact";
import { Choice } from "../controls/Menu";
import { changeSyllabus, syllabus } from "../state/store";
import { lessonOf } from "../state/topics";

/** The topics of the current lesson, if it has several. */
export function TopicChoice(): VNode | null {
  const { topic } = syllabus.value;
  const { topics } = lessonOf(topic);
  if (topics.length === 1) return null;
  return (
    <Choice
      name="Topic"
      value={topic}
      alternatives={topics}
      onChange={(topic) => changeSyllabus({ topic })}
    />
  );
}
