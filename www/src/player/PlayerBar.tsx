import type { VNode } from "preact";
import type { Grain } from "#wasm/tacflow.js";
import { Select } from "../controls/fields";
import { type Alternative, Menu } from "../controls/Menu";
import { destination, go, isPlaying, type Move, togglePlaying } from "../state/moves";
import { stepsPerSecond } from "../state/preferences";
import { change, isAsking, lesson, settings, staleness, topic } from "../state/store";
import { Timeline } from "./Timeline";

const SPEEDS: Alternative<typeof stepsPerSecond.value>[] = [
  { value: 0.5, label: "A step in two seconds" },
  { value: 1, label: "A step a second" },
  { value: 2, label: "2 steps a second" },
  { value: 5, label: "5 steps a second" },
];

export function PlayerBar(): VNode {
  const player = lesson.value?.player;
  const phase = topic.value.flows ? "pass" : "phase";
  const grains: Alternative<Grain>[] = [
    { value: "pass", label: `A ${phase}` },
    { value: "block", label: "A block" },
    { value: "statement", label: "A statement" },
  ];
  // A button that has nowhere to go keeps the focus, which a disabled one would drop.
  const moves = (move: Move) => ({
    "aria-disabled": !player || !destination(player, move),
    onClick: () => go(move),
  });
  return (
    <footer class="player" data-stale={staleness.value}>
      <fieldset class="toolbar moves" aria-label="Player">
        <button
          type="button"
          class="icon to-start"
          aria-label="To the start"
          title="To the start"
          {...moves("start")}
        />
        <button type="button" class="back" {...moves("back")}>
          Back
        </button>
        <button type="button" class="primary forward" {...moves("forward")}>
          {isAsking.value ? "Reveal" : "Step"}
        </button>
        <button type="button" class="next-phase" {...moves("nextPhase")}>
          Next {phase}
        </button>
        <button
          type="button"
          class="icon to-end"
          aria-label="To the answer"
          title="To the answer"
          {...moves("end")}
        />
        <button
          type="button"
          class={isPlaying.value ? "pause" : "play"}
          aria-disabled={!player}
          onClick={togglePlaying}
        >
          {isPlaying.value ? "Pause" : "Play"}
        </button>
      </fieldset>
      <Timeline />
      <Menu
        label={`By ${settings.value.grain === "pass" ? phase : settings.value.grain}`}
        class="dropdown quiet pace"
      >
        {() => (
          <div class="menu-form">
            <Select
              name="Size of a step"
              value={settings.value.grain}
              alternatives={grains}
              onChange={(grain) => change({ grain })}
            />
            <Select
              name="Speed of play"
              value={stepsPerSecond.value}
              alternatives={SPEEDS}
              onChange={(speed) => {
                stepsPerSecond.value = speed;
              }}
            />
          </div>
        )}
      </Menu>
    </footer>
  );
}
