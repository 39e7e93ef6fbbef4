import type { VNode } from "preact";
import { useRef } from "preact/hooks";

import { Switch } from "../controls/fields";
import { lazy } from "../controls/lazy";
import { Menu } from "../controls/Menu";
import { learn, practise } from "../state/navigation";
import { isHelpOpen, isRunOpen } from "../state/panes";
import { asksFirst } from "../state/preferences";
import { startPresenting } from "../state/presenting";
import { handsIn, isEmbedded, isPresenting, paper, syllabus, topic } from "../state/store";
import { Share } from "./Share";
import { Textbook } from "./Textbook";
import { Topics } from "./Topics";

const Teach = lazy(async () => (await import("../classroom")).Teach);
const Export = lazy(async () => (await import("../classroom")).Export);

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
  if (handsIn.value) {
    return (
      <header>
        <h1>tacflow</h1>
        <p class="whose">To be handed in by {paper.value?.student}</p>
        <button type="button" class="quiet" onClick={openHelp}>
          Help
        </button>
      </header>
    );
  }
  return (
    <header>
      <h1>tacflow</h1>
      <Topics />
      <Modes />
      <Tools />
    </header>
  );
}

function openHelp(): void {
  isHelpOpen.value = true;
}

function Modes(): VNode {
  const mode = isPresenting.value ? "Present" : syllabus.value.stage ? "Practise" : "Learn";
  const modes = {
    Learn: learn,
    ...(topic.value.stages.length > 0 && { Practise: practise }),
    Present: startPresenting,
  };
  return (
    <fieldset class="segments modes" aria-label="Mode">
      {Object.entries(modes).map(([name, enter]) => (
        <button key={name} type="button" aria-pressed={name === mode} onClick={enter}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}

/** A row of tools. On a narrow screen they are behind one button. */
function Tools(): VNode {
  const tools = useRef<HTMLDivElement>(null);
  const putAway = (): void => void tools.current?.togglePopover(false);
  const closing = (close: () => void) => (): void => {
    close();
    putAway();
  };
  return (
    <>
      <button type="button" class="dropdown narrow-only" popovertarget="tools">
        Tools
      </button>
      <div ref={tools} id="tools" popover="auto" class="toolbar tools">
        {isPresenting.value ? (
          <Switch
            name="Ask, then reveal"
            value={asksFirst.value}
            onChange={(asks) => {
              asksFirst.value = asks;
            }}
          />
        ) : (
          <button type="button" class="quiet" onClick={closing(openHelp)}>
            Help
          </button>
        )}
        <button
          type="button"
          class="quiet"
          aria-pressed={isRunOpen.value}
          onClick={closing(() => {
            isRunOpen.value = !isRunOpen.value;
          })}
        >
          Run
        </button>
        <Textbook />
        {!isPresenting.value && (
          <>
            <Menu label="Teach" class="dropdown quiet">
              {(close) => <Teach close={closing(close)} />}
            </Menu>
            <Menu label="Export" class="dropdown quiet">
              {(close) => <Export close={closing(close)} />}
            </Menu>
            <Share />
          </>
        )}
      </div>
    </>
  );
}
