/** The three looks of a set: chips in a block, plain in a table, and buttons on a card. */

import type { TargetedMouseEvent, VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Item, Member, SetView } from "#wasm/tacflow.js";
import { lit, pointedSet } from "../state/pointing";
import { selection } from "../state/store";

interface SetProps {
  set: SetView;
}

function select({ selects }: SetView, member?: number): void {
  if (selects) selection.value = { ...selects, member };
}

/**
 * New members and those that are apart have elements. The others are plain text, which is far less
 * work to draw. An element keeps its place in a set that changes, and only its text is new.
 */
function contents(
  { members, more }: SetView,
  isApart: (member: Member) => boolean,
): (VNode | string)[] {
  const parts: (VNode | string)[] = [];
  let plain = members.length + more === 0 ? "∅" : "";
  for (const [index, member] of members.entries()) {
    const { text, link, fresh, startsRow } = member;
    if (index > 0) plain += startsRow ? "\n" : " ";
    if (fresh || isApart(member)) {
      parts.push(
        plain,
        <span key={index} class={fresh ? "member fresh" : "member"} data-is={link}>
          {fresh && <span class="unseen">new </span>}
          {text}
        </span>,
      );
      plain = "";
    } else plain += text;
  }
  return [...parts, plain, more > 0 ? <span class="more">{` … ${more} more`}</span> : ""];
}

/** The members of a set in text. One has an element while it is lit, or the pointer is on its set. */
function Members({ set }: SetProps): VNode {
  const element = useRef<HTMLElement>(null);
  const [isPointedAt, links] = [pointedSet.value?.contains(element.current), lit.value];
  return (
    <span ref={element}>{contents(set, ({ link }) => isPointedAt || links.includes(link))}</span>
  );
}

interface WrappedProps extends SetProps {
  name: string;
  /** Chips are in a block. The same sets are in the table, where the keyboard reaches them. */
  asChips?: boolean;
}

/**
 * A set on the rows that the wasm has wrapped it to. If it can be asked about, it is one button:
 * from the keyboard that opens a card with a button for each member.
 */
export function WrappedSet({ set, name, asChips }: WrappedProps): VNode {
  const members = asChips ? contents(set, () => true) : <Members set={set} />;
  if (!set.selects) return <span class="set">{members}</span>;
  const pick = ({ target, currentTarget }: TargetedMouseEvent<HTMLElement>): void => {
    const elements: unknown[] = [...currentTarget.querySelectorAll(".member")];
    const member = set.members[elements.indexOf(target)];
    select(set, member?.link ? member.id : undefined);
  };
  return (
    <button
      type="button"
      class="set"
      title={name}
      tabIndex={asChips ? -1 : undefined}
      onClick={pick}
    >
      {members}
    </button>
  );
}

/** A set in braces, or text, within an equation. */
export function Inline({ item }: { item: Item }): VNode {
  if (typeof item === "string") return <>{item}</>;
  const isBare = item.isBits || item.members.length + item.more === 0;
  return (
    <span class="inline-set">
      {!isBare && "{"}
      <Members set={item} />
      {!isBare && "}"}
    </span>
  );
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
          onClick={() => select(set, member.id)}
        >
          {member.text}
        </button>
      ))}
      {set.more > 0 && <span class="more">… {set.more} more</span>}
      {set.members.length === 0 && "∅"}
    </span>
  );
}
