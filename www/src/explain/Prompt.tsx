import type { VNode } from "preact";
import type { Prompt as Wanted } from "#wasm/tacflow.js";
import { Select, Switch, VERBATIM } from "../controls/fields";
import { lazy } from "../controls/lazy";
import { LiveAtExit } from "../frame/Textbook";
import { openTopic } from "../state/navigation";
import {
  adjustSyllabus,
  changeOptions,
  changeSyllabus,
  options,
  syllabus,
  topic,
} from "../state/store";
import { topicOf } from "../state/topics";

const Allocation = lazy(async () => (await import("../classroom")).Allocation, null);

const Runs = lazy(async () => (await import("../classroom")).Runs, null);
const Values = lazy(async () => (await import("../classroom")).Values, null);

/** Asks for what the lesson needs to know besides the program. */
export function Prompt({ prompt }: { prompt: Wanted }): VNode | null {
  if (typeof prompt === "object" && "inputs" in prompt && prompt.inputs.length === 0) return null;
  return (
    <div class="prompt">
      <Fields prompt={prompt} />
    </div>
  );
}

function Fields({ prompt }: { prompt: Wanted }): VNode {
  if (prompt === "liveAtExit") return <Results />;
  if (prompt === "rival") return <Rival />;
  if (prompt === "loops") return <LoopPerEdge />;
  if ("values" in prompt) return <Values learns={prompt.values[0]} widens={prompt.values[1]} />;
  if ("runs" in prompt) return <Runs inputs={prompt.runs} />;
  if ("statement" in prompt)
    return <OneStatement listed={prompt.statement[0]} chosen={prompt.statement[1]} />;
  if ("registers" in prompt)
    return <Allocation inputs={prompt.registers[0]} colours={prompt.registers[1]} />;
  if ("block" in prompt) return <OneBlock names={prompt.block[0]} chosen={prompt.block[1]} />;
  if ("companions" in prompt) return <Companions names={prompt.companions} />;
  return <Inputs names={prompt.inputs} />;
}

function Rival(): VNode {
  return (
    <label class="typed">
      The second program
      <textarea
        class="code"
        rows={8}
        wrap="off"
        value={syllabus.value.rival}
        {...VERBATIM}
        onInput={(event) => changeSyllabus({ rival: event.currentTarget.value })}
      />
    </label>
  );
}

function Companions({ names }: { names: string[] }): VNode {
  return (
    <>
      Its analyses:
      {names.map(topicOf).map((companion) => (
        <button
          key={companion.name}
          type="button"
          class="link"
          onClick={() => openTopic(companion)}
        >
          {companion.title.split(" ")[0]}
        </button>
      ))}
    </>
  );
}

function Results(): VNode {
  return (
    <>
      <LiveAtExit />
      {!options.value.liveOut && (
        <button type="button" class="small" onClick={() => changeOptions({ liveOut: [] })}>
          Really nothing
        </button>
      )}
    </>
  );
}

function LoopPerEdge(): VNode {
  return (
    <Switch
      name="One loop for each back edge"
      value={!!options.value.loopPerEdge}
      onChange={(loopPerEdge) => changeOptions({ loopPerEdge })}
    />
  );
}

function OneStatement({ listed, chosen }: { listed: [number, string][]; chosen: number }): VNode {
  return (
    <Select
      name="Slice from"
      value={chosen}
      alternatives={listed.map(([value, label]) => ({ value, label }))}
      onChange={(statement) => changeSyllabus({ statement })}
    />
  );
}

function OneBlock({ names, chosen }: { names: string[]; chosen: number }): VNode {
  return (
    <>
      <Select
        name="Block"
        value={chosen}
        alternatives={names.map((label, value) => ({ label, value }))}
        onChange={(block) => changeSyllabus({ block })}
      />
      <Switch
        name="Start with temporaries dead, all others live"
        value={syllabus.value.temporariesDead}
        onChange={(temporariesDead) => changeSyllabus({ temporariesDead })}
      />
    </>
  );
}

export function Inputs({ names }: { names: string[] }): VNode {
  const given = new Map(syllabus.value.inputs);
  const give = (name: string, typed: string): void => {
    const inputs = names.map((each): [string, string] => [
      each,
      each === name ? typed : (given.get(each) ?? ""),
    ]);
    // Only a run has other steps for other inputs.
    (topic.value.name === "run" ? changeSyllabus : adjustSyllabus)({
      inputs: inputs.filter(([, value]) => value),
    });
  };
  return (
    <>
      {names.map((name) => (
        <label key={name} class="field code">
          {name} =
          <input
            type="text"
            value={given.get(name) ?? ""}
            {...VERBATIM}
            onInput={(event) => give(name, event.currentTarget.value)}
          />
        </label>
      ))}
      <small>
        A number, several for repeated reads, or an array: [3, 1, 4], or [0: 3, 8: 1] by offset.
      </small>
    </>
  );
}
