import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Card as CardView } from "#wasm/tacflow.js";
import { MemberButtons } from "../controls/sets";
import { choose } from "../state/moves";
import { adjustSyllabus, selection, syllabus } from "../state/store";

/** The answer to what the user picked. It takes the focus, and gives it back when it closes. */
export function Card({ card }: { card: CardView }): VNode {
  const { follows } = card;
  const element = useRef<HTMLElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    return () => {
      if (opener instanceof HTMLElement && document.activeElement === document.body)
        opener.focus({ preventScroll: true });
    };
  }, []);
  useEffect(() => {
    if (!element.current?.contains(document.activeElement))
      element.current?.focus({ preventScroll: true });
    element.current?.scrollTo(0, 0);
  }, [card.title]);

  const close = (): void => {
    selection.value = undefined;
  };
  return (
    <section ref={element} class="card" tabIndex={-1} aria-label={card.title}>
      <button type="button" class="small quiet close" aria-label="Close the card" onClick={close}>
        ×
      </button>
      <div aria-live="polite">
        <h3>{card.title}</h3>
        {card.text && <p>{card.text}</p>}
      </div>
      {follows && follows !== syllabus.value.follow && (
        <button type="button" class="small" onClick={() => adjustSyllabus({ follow: follows })}>
          Follow {follows} alone
        </button>
      )}
      <dl>
        {card.lines.map(({ label, value, link }) => (
          <div data-is={link}>
            <dt>{label}</dt>
            <dd class={link ? "code" : undefined}>
              {typeof value === "string" ? (
                value
              ) : (
                <MemberButtons set={value} chosen={selection.value?.member ?? undefined} />
              )}
            </dd>
          </div>
        ))}
      </dl>
      {card.choices.map(({ label, picks, seeks }) => (
        <button key={label} type="button" class="small" onClick={() => choose(picks, seeks)}>
          {label}
        </button>
      ))}
      {card.offers.map(([question, asked]) => (
        <button
          key={question}
          type="button"
          class="small"
          onClick={() => {
            selection.value = asked;
          }}
        >
          {question}
        </button>
      ))}
    </section>
  );
}
