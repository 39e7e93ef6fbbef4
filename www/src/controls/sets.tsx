/** The three looks of a set: chips in a block, plain in a table, and buttons on a card. */

import type { TargetedMouseEvent, VNode } from "preact";
import type { Item, SetView } from "#wasm/tacflow.js";
import { selection } from "../state/store";

interface SetProps {
  set: SetView;
}

/** Selects the set or, if the click was on a member, that member. */
function select({ selects }: SetView, { target }: TargetedMouseEvent<HTMLElement>): void {
  const member = target instanceof HTMLElement ? target.dataset.member : undefined;
  if (selects)
    selection.value = { ...selects, member: member === undefined ? undefined : Number(member) };
}

/** Members have no keys, so a set that changes keeps its elements, and only their text is new. */
function contents({ members, more }: SetView): (VNode | string)[] {
  const parts = members.flatMap(({ id, text, link, fresh, startsRow }, index) => [
    index === 0 ? "" : startsRow ? "\n" : " ",
    <span
      class={fresh ? "member fresh" : "member"}
      data-is={link}
      data-member={link ? id : undefined}
    >
      {fresh && <span class="unseen">new </span>}
      {text}
    </span>,
  ]);
  if (more > 0) parts.push(<span class="more">{` … ${more} more`}</span>);
  return parts.length > 0 ? parts : ["∅"];
}

/**
 * A set on the rows that the wasm has wrapped it to. If it can be asked about, it is one button:
 * from the keyboard that opens a card with a button for each member.
 */
export function WrappedSet({
  set,
  name,
  tabIndex,
}: SetProps & { name: string; tabIndex?: number }): VNode {
  if (!set.selects) return <span class="set">{contents(set)}</span>;
  return (
    <button
      type="button"
      class="set"
      title={name}
      tabIndex={tabIndex}
      onClick={(event) => select(set, event)}
    >
      {contents(set)}
    </button>
  );
}

/** A set in braces, or text, within an equation. */
export function Inline({ item }: { item: Item }): VNode {
  if (typeof item === "string") return <>{item}</>;
  const isEmpty = item.members.length + item.more === 0;
  return <>{isEmpty || item.isBits ? contents(item) : ["{", contents(item), "}"]}</>;
}

/** A set with a button for each member. */
export function MemberButtons({ set, chosen }: SetProps & { chosen?: number }): VNode {
  if (!set.selects) return <Inline item={set} />;
  return (
    <span class="member-buttons">
      {set.members.map((member) => (
        <button
          key={member.id}
          type="button"
          aria-current={member.id === chosen || undefined}
          data-is={member.link}
          data-member={member.id}
          onClick={(event) => select(set, event)}
        >
          {member.text}
        </button>
      ))}
      {set.more > 0 && <span class="more">… {set.more} more</span>}
      {set.members.length === 0 && "∅"}
    </span>
  );
}
