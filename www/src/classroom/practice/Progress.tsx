import type { VNode } from "preact";

import catalogue from "#catalogue";
import { MenuItem } from "../../controls/Menu";
import { openTopic } from "../../state/navigation";
import { startExercise } from "../NewExercise";
import { mixedTopics, results, standing } from "./results";

export function Progress({ close }: { close(): void }): VNode {
  const tried = catalogue.topics.filter(({ name }) => standing(name) !== undefined);
  const then = (act: () => void) => (): void => {
    close();
    act();
  };
  return (
    <>
      <MenuItem
        label="A mixed paper"
        detail="Three topics on one program, leaning toward those that went badly"
        onClick={then(() => startExercise({ topics: mixedTopics() }))}
      />
      <fieldset>
        <legend>Right at the first check</legend>
        {tried.length === 0 && (
          <p class="meaning">Check an exercise, and this browser keeps count.</p>
        )}
        {tried.map((topic) => (
          <MenuItem
            key={topic.name}
            label={`${topic.title}: ${Math.round(100 * (standing(topic.name) ?? 0))}%`}
            onClick={then(() => openTopic(topic))}
          />
        ))}
      </fieldset>
      {tried.length > 0 && (
        <MenuItem
          label="Forget these results"
          onClick={() => {
            results.value = {};
          }}
        />
      )}
    </>
  );
}
