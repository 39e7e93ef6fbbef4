import type { VNode } from "preact";
import { Menu, MenuItem } from "../controls/Menu";
import { theme } from "../state/preferences";
import { changeSyllabus, syllabus } from "../state/store";
import { LESSONS, lessonOf } from "../state/topics";
import { showKeys } from "./Keys";
import { Share } from "./Share";

const THEMES = [
  ["system", "Follow the system"],
  ["light", "Light"],
  ["dark", "Dark"],
] as const;

export function Header(): VNode {
  return (
    <header>
      <h1>tacflow</h1>
      <nav class="tabs" aria-label="Lessons">
        {LESSONS.map((lesson) => (
          <button
            key={lesson.name}
            type="button"
            aria-current={lessonOf(syllabus.value.topic) === lesson || undefined}
            onClick={() => changeSyllabus({ topic: lesson.topics[0].value })}
          >
            {lesson.name}
          </button>
        ))}
      </nav>
      <div class="toolbar">
        <button type="button" class="quiet wide-only" onClick={showKeys}>
          Keys
        </button>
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
        <Share />
      </div>
    </header>
  );
}
