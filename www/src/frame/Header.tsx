import type { VNode } from "preact";
import { Export } from "../classroom/Export";
import { Switch } from "../controls/fields";
import { Menu, MenuItem } from "../controls/Menu";
import { TopicChoice } from "../explain/TopicChoice";
import { asksFirst, theme } from "../state/preferences";
import { startPresenting, stopPresenting } from "../state/presenting";
import { changeSyllabus, isEmbedded, isPresenting, syllabus } from "../state/store";
import { GROUPS, topicOf, topicsIn } from "../state/topics";
import { showKeys } from "./Keys";
import { Share } from "./Share";

const THEMES = [
  ["system", "Follow the system"],
  ["light", "Light"],
  ["dark", "Dark"],
] as const;

export function Header(): VNode {
  if (isEmbedded) {
    return (
      <header class="slim">
        <a href={location.pathname + location.hash} target="_blank" rel="noopener">
          Open in tacflow
        </a>
      </header>
    );
  }
  const { topic, stage } = syllabus.value;
  return (
    <header>
      <h1>tacflow</h1>
      <nav class="tabs" aria-label="Lessons">
        {GROUPS.map((group) => (
          <button
            key={group}
            type="button"
            aria-current={(!stage && topicOf(topic).group === group) || undefined}
            disabled={!!stage}
            onClick={() =>
              topicOf(topic).group !== group && changeSyllabus({ topic: topicsIn(group)[0]?.name })
            }
          >
            {group}
          </button>
        ))}
      </nav>
      <div class="toolbar">{isPresenting.value ? <LectureTools /> : <DeskTools />}</div>
    </header>
  );
}

function DeskTools(): VNode {
  const { stage } = syllabus.value;
  return (
    <>
      <button type="button" class="quiet wide-only" onClick={showKeys}>
        Keys
      </button>
      <Theme />
      <button
        type="button"
        aria-pressed={!!stage}
        onClick={() => changeSyllabus({ stage: stage ? undefined : "leaders" })}
      >
        Practice
      </button>
      <button type="button" class="wide-only" onClick={startPresenting}>
        Present
      </button>
      <Export />
      <Share />
    </>
  );
}

function LectureTools(): VNode {
  return (
    <>
      <TopicChoice />
      <Switch
        name="Ask, then reveal"
        value={asksFirst.value}
        onChange={(asks) => {
          asksFirst.value = asks;
        }}
      />
      <button type="button" onClick={stopPresenting}>
        Leave
      </button>
    </>
  );
}

function Theme(): VNode {
  return (
    <Menu label="Theme" class="dropdown quiet">
      {(close) =>
        THEMES.map(([value, label]) => (
          <MenuItem
            key={value}
            label={label}
            chosen={theme.value === value}
            onClick={() => {
              close();
              theme.value = value;
            }}
          />
        ))
      }
    </Menu>
  );
}
