/** What the wasm made of the text. */

import type { VNode } from "preact";
import type { Leaders, Problem } from "#wasm/tacflow.js";
import { Menu, MenuItem } from "../controls/Menu";
import { changeOptions, options, status, syllabus } from "../state/store";
import { applyEdits, reveal } from "./Editor";

export function Problems(): VNode {
  const { problems = [], moreProblems = 0 } = status.value ?? {};
  return (
    <div class="problems" aria-live="polite">
      {problems.length > 0 && (
        <ul aria-label="Errors and notes">
          {problems.map((problem) => (
            <ProblemItem key={`${problem.from} ${problem.message}`} problem={problem} />
          ))}
          {moreProblems > 0 && <li>… and {moreProblems} more</li>}
        </ul>
      )}
    </div>
  );
}

function ProblemItem({ problem }: { problem: Problem }): VNode {
  const { severity, line, column, message, fixes } = problem;
  return (
    <li class={severity}>
      {line && (
        <button type="button" class="link" onClick={() => reveal(problem)}>
          {severity === "error" ? `Line ${line}, column ${column}` : `Line ${line}`}
        </button>
      )}{" "}
      {message}
      {fixes.length > 0 && (
        <div class="toolbar">
          {fixes.map((fix) => (
            <button key={fix.title} type="button" class="small" onClick={() => applyEdits([fix])}>
              {fix.title}
            </button>
          ))}
        </div>
      )}
    </li>
  );
}

export function Findings(): VNode {
  // The totals and the inputs are answers to questions of practice.
  const summary = syllabus.value.stage ? undefined : status.value?.summary;
  const { ignore } = options.value;
  return (
    <>
      {summary?.totals && <p class="totals">{summary.totals}</p>}
      {summary?.otherSplit && (
        <OtherSplit leaders={summary.otherSplit[0]} blocks={summary.otherSplit[1]} />
      )}
      {summary && summary.inputs.length > 0 && (
        <NameList
          title="Never written"
          names={summary.inputs}
          action="Not a variable"
          detail="It is read but never written. Leave it out of the sets."
          onPick={(name) => changeOptions({ ignore: [...ignore, name] })}
        />
      )}
      {ignore.length > 0 && (
        <NameList
          title="Left out"
          names={ignore}
          action="Treat as a variable"
          detail="Put it back in the sets."
          onPick={(name) => changeOptions({ ignore: ignore.filter((other) => other !== name) })}
        />
      )}
    </>
  );
}

function OtherSplit({ leaders, blocks }: { leaders: Leaders; blocks: number }): VNode {
  const [rule, action] =
    leaders === "targets"
      ? ["only jump targets start blocks", "Use jump targets"]
      : ["every label starts a block", "Use labels"];
  return (
    <p>
      Where {rule}, it is {blocks}.{" "}
      <button type="button" class="link" onClick={() => changeOptions({ leaders })}>
        {action}
      </button>
    </p>
  );
}

interface NameListProps {
  title: string;
  names: string[];
  action: string;
  detail: string;
  onPick(name: string): void;
}

function NameList({ title, names, action, detail, onPick }: NameListProps): VNode {
  return (
    <div class="names">
      {title}
      {names.map((name) => (
        <Menu key={name} label={name} class="small code">
          {() => <MenuItem label={action} detail={detail} onClick={() => onPick(name)} />}
        </Menu>
      ))}
    </div>
  );
}
