import type { ComponentType, VNode } from "preact";
import type { Band, BlockView, Metrics, Rect } from "#wasm/tacflow.js";
import { WrappedSet } from "../controls/sets";
import { meaningOf } from "../controls/Term";
import { unchanging } from "../controls/unchanging";
import { lesson, selection } from "../state/store";

/** The sizes that the wasm laid the graph out with, for the style sheet to draw with. */
export function metricVariables(metrics: Metrics): Record<string, string> {
  return Object.fromEntries(
    Object.entries(metrics).map(([name, pixels]) => [`--${name}`, `${pixels}px`]),
  );
}

export function placed({ x, y, width, height }: Rect): Record<string, string> {
  return { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
}

export function selectBlock(block: number): void {
  selection.value = { block };
}

/** Asks about the line that was clicked if the lesson has something to say of lines, or else its block. */
function pick(block: number, clicked: EventTarget | null): void {
  const line = clicked instanceof Element ? clicked.closest("[data-offset]") : null;
  if (!line || !lesson.peek()?.picksLines) selectBlock(block);
  else selection.value = { block, offset: Number(line.getAttribute("data-offset")) };
}

interface BlockProps {
  block: BlockView;
  /** In a list, a block takes the room that it needs and has no position. */
  inList?: boolean;
}

export const Block: ComponentType<BlockProps> = unchanging(
  ({ block, inList }: BlockProps): VNode => {
    const {
      id,
      name,
      link,
      rect,
      tone,
      unreachable,
      shaded,
      tag,
      heat,
      top,
      bottom,
      hiddenLines,
      lines,
      notes,
    } = block;
    const [above, below] = inList ? [0, 0] : hiddenLines;
    return (
      <div
        class={["block", unreachable && "unreachable", shaded && "shaded"]
          .filter(Boolean)
          .join(" ")}
        style={{ ...(!inList && placed(rect)), "--heat": heat ?? 0 }}
        data-is={link}
        data-tone={tone}
      >
        <div
          class={top.height === rect.height ? "band alone" : "band"}
          style={{ height: `${top.height}px` }}
        >
          <button
            type="button"
            class="name"
            aria-label={`Block ${name}`}
            onClick={() => selectBlock(id)}
          >
            {name}
          </button>
          <BandSet band={top} block={name} />
        </div>
        {/* biome-ignore lint/a11y: a larger target for the pointer; the keyboard has the name's button */}
        <div
          class="lines"
          style={{ "--above": above, "--below": below }}
          onClick={({ target }) => pick(id, target)}
        >
          {lines.map((line, nth) => (
            <div
              data-offset={hiddenLines[0] + nth}
              data-is={line.link}
              data-points={`${link} ${line.link}`}
              data-tone={line.tone}
            >
              {line.pieces.map(({ text, role, link }) =>
                role === "plain" ? (
                  text
                ) : (
                  <span class={`role-${role}`} data-is={link}>
                    {text}
                  </span>
                ),
              )}
            </div>
          ))}
          {notes.map((note) => (
            <div class="note">{note}</div>
          ))}
        </div>
        {tag && (
          <span class="tag" style={{ top: top.name ? `${top.height}px` : 0 }}>
            {tag}
          </span>
        )}
        {bottom.height > 0 && (
          <div class="band" style={{ height: `${bottom.height}px` }}>
            <BandSet band={bottom} block={name} />
          </div>
        )}
      </div>
    );
  },
);

const BandSet = unchanging(
  ({ band: { name, set }, block }: { band: Band; block: string }): VNode => (
    <>
      <span class="set-name" title={meaningOf(name)}>
        {name}
      </span>
      {set && <WrappedSet set={set} name={`Ask why: ${name}(${block})`} asChips />}
    </>
  ),
);
