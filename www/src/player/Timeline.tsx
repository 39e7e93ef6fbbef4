import type { TargetedPointerEvent, VNode } from "preact";
import type { Segment, Tick } from "#wasm/tacflow.js";
import { unchanging } from "../controls/unchanging";
import { seek } from "../state/moves";
import { isPresenting, lesson } from "../state/store";

function tickClass({ done, current, changed }: Tick): string {
  return [done && "done", current && "current", changed && "changed"].filter(Boolean).join(" ");
}

/** The step under the pointer. Left of every segment is the start, and right of them the answer. */
function stepAt(
  { clientX, currentTarget }: TargetedPointerEvent<HTMLElement>,
  timeline: Segment[],
): number {
  const boxes = [...currentTarget.children].map((child) => child.getBoundingClientRect());
  const index = boxes.findLastIndex(({ left }) => left <= clientX);
  const [box, segment] = [boxes[index], timeline[index]];
  if (!box || !segment) return 0;
  const within = Math.floor(((clientX - box.left) / box.width) * segment.steps);
  return (
    segment.first + Math.min(within, index === boxes.length - 1 ? segment.steps : segment.steps - 1)
  );
}

/** Every step, in its phase. The arrow keys, Home and End work here as they do everywhere. */
export function Timeline(): VNode {
  if (!lesson.value) return <div class="timeline" />;
  const { player, narration, timeline } = lesson.value;
  const scrub = (event: TargetedPointerEvent<HTMLElement>): void => {
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    if (event.currentTarget.hasPointerCapture(event.pointerId)) seek(stepAt(event, timeline));
  };
  return (
    <div
      class="timeline"
      role="slider"
      tabIndex={0}
      aria-label="Timeline"
      aria-valuemin={0}
      aria-valuemax={isPresenting.value ? player.position.step + 1 : player.last}
      aria-valuenow={player.position.step}
      aria-valuetext={narration.title}
      onPointerDown={scrub}
      onPointerMove={scrub}
    >
      {timeline.map((segment) => (
        <Phase key={segment.first} {...segment} />
      ))}
    </div>
  );
}

const Phase = unchanging(
  ({ name, ticks }: Segment): VNode => (
    <div class="segment" style={{ flexGrow: Math.max(ticks.length, 4) }}>
      <span>{name}</span>
      <div class={ticks.length > 10 ? "ticks dense" : "ticks"}>
        {ticks.map((tick) => (
          <i class={tickClass(tick)} />
        ))}
      </div>
    </div>
  ),
);
