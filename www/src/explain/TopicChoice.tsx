import type { VNode } from "preact";
import { Choice } from "../controls/Menu";
import { changeSyllabus, syllabus } from "../state/store";
import { topicOf, topicsIn } from "../state/topics";

/** The topics of the current lesson, if it has several. */
export function TopicChoice(): VNode | null {
  const { topic } = syllabus.value;
  const topics = topicsIn(topicOf(topic).group);
  if (topics.length === 1) return null;
  return (
    <Choice
      name="Topic"
      value={topic}
      alternatives={topics.map(({ name, title }) => ({ value: name, label: title }))}
      onChange={(topic) => changeSyllabus({ topic })}
    />
  );
}
