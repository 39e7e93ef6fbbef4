import type { VNode } from "preact";
import type { Equality } from "#wasm/tacflow.js";
import { Inline } from "../controls/sets";
import { go } from "../state/moves";
import { lesson } from "../state/store";

/** What the step says. It is a live region, so a screen reader says it too. */
export function Story(): VNode {
  const { narration, player } = lesson.value ?? {};
  const isMidway = player?.back && player.forward;
  return (
    <div class={isMidway ? "story midway" : "story"}>
      <div aria-live="polite" aria-atomic="true">
        {narration && (
          <>
            <h2>{narration.title}</h2>
            <p>{narration.text}</p>
            {narration.equation.length > 0 && <Equation lines={narration.equation} />}
          </>
        )}
      </div>
      {player && !player.forward && (
        <button type="button" class="primary" onClick={() => go("start")}>
          Step through from the start
        </button>
      )}
    </div>
  );
}

function Equation({ lines }: { lines: Equality[] }): VNode {
  return (
    <div class="equation">
      {lines.map(({ left, right }) => (
        <>
          <span>{left}</span>
          <span> = </span>
          <span>
            {right.map((item) => (
              <Inline item={item} />
            ))}
          </span>
        </>
      ))}
    </div>
  );
}
