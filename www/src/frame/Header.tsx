import type { VNode } from "preact";
import type { LessonName } from "#wasm/tacflow.js";
import { Menu, MenuItem } from "../controls/Menu";
import { theme } from "../state/preferences";
import { changeSyllabus, syllabus } from "../state/store";
import { showKeys } from "./Keys";
import { Share } from "./Share";

const LESSONS: [LessonName, string][] = [
  ["blocks", "Blocks"],
  ["dataFlow", "Data flow"],
];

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
        {LESSONS.map(([lesson, label]) => (
          <button
            key={lesson}
            type="button"
            aria-current={syllabus.value.lesson === lesson || undefined}
            onClick={() => changeSyllabus({ lesson })}
          >
            {label}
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
