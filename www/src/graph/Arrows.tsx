import type { VNode } from "preact";
import type { ArrowView, Point } from "#wasm/tacflow.js";
import { unchanging } from "../controls/unchanging";
import { placed } from "./Block";

const CORNER = 7;
const HEAD = { length: 9, halfWidth: 4.5 };

/** The point `distance` along the way from one point to another, but at most halfway. */
function toward(from: Point, to: Point, distance: number): Point {
  const share = Math.min(0.5, distance / (Math.hypot(to.x - from.x, to.y - from.y) || 1));
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

function at({ x, y }: Point): string {
  return `${x},${y}`;
}

/** A line through `points` with rounded corners. It stops short, where its head begins. */
function line(points: Point[]): string {
  const commands = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before) return `M${at(point)}`;
    if (!after) return `L${at(toward(point, before, HEAD.length))}`;
    return `L${at(toward(point, before, CORNER))}Q${at(point)} ${at(toward(point, after, CORNER))}`;
  });
  return commands.join("");
}

/** The same for the control points of a curve. */
function curve(points: Point[], stopsShort: boolean): string {
  const [before, tip] = points.slice(-2);
  const end = before && tip && stopsShort ? [toward(tip, before, HEAD.length)] : points.slice(-1);
  const [start, ...rest] = [...points.slice(0, -1), ...end].map(at);
  return `M${start}C${rest.join(" ")}`;
}

function head(points: Point[]): string {
  const tip = points.at(-1);
  const before = points.findLast(
    (point) => tip && Math.hypot(point.x - tip.x, point.y - tip.y) > 2,
  );
  if (!before || !tip) return "";
  const angle = Math.atan2(tip.y - before.y, tip.x - before.x);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const corner = (side: number): string =>
    at({ x: tip.x - HEAD.length * cos + side * sin, y: tip.y - HEAD.length * sin - side * cos });
  return `M${at(tip)}L${corner(HEAD.halfWidth)}L${corner(-HEAD.halfWidth)}Z`;
}

const Wire = unchanging(({ arrow, directed }: { arrow: ArrowView; directed: boolean }): VNode => {
  const { link, links, points, curved, dashed, faint, tone } = arrow;
  const path = curved ? curve(points, directed) : line(points);
  return (
    <g class={faint ? "untaken" : undefined} data-is={link} data-points={links} data-tone={tone}>
      <path class="reach" d={path} />
      <path class={dashed ? "wire dashed" : "wire"} d={path} />
      {directed && <path class="head" d={head(points)} />}
    </g>
  );
});

/** The edges. A screen reader gets them from the list view instead. */
export function Arrows({
  arrows,
  directed = true,
}: {
  arrows: ArrowView[];
  directed?: boolean;
}): VNode {
  return (
    <div aria-hidden="true">
      <svg class="arrows" aria-hidden="true">
        {arrows.map((arrow, index) => (
          <Wire key={arrow.link ?? index} arrow={arrow} directed={directed} />
        ))}
      </svg>
      {arrows.map(({ links, points, curved, tone, label, labelRect }) => {
        // A label keeps to the end of its room that is nearer to where the arrow starts.
        const textAlign = !curved && labelRect.x < (points[0]?.x ?? 0) ? "right" : "left";
        return (
          label && (
            <span
              class="arrow-label"
              style={{ ...placed(labelRect), textAlign }}
              data-points={links}
              data-tone={tone}
            >
              {label}
            </span>
          )
        );
      })}
    </div>
  );
}
