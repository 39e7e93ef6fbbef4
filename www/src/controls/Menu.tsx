import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

interface MenuProps {
  label: ComponentChildren;
  /** What pointing at the button shows. */
  title?: string;
  class?: string;
  /** Draws the contents. It is given the way to close the menu. */
  children(close: () => void): ComponentChildren;
}

const MARGIN = 8;

/** A button that opens a panel. The browser's popover closes it on Escape or a click outside. */
export function Menu({ label, title, class: className = "dropdown", children }: MenuProps): VNode {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  const isOpen = useSignal(false);

  useLayoutEffect(() => {
    if (isOpen.value && button.current && panel.current) place(panel.current, button.current);
  });

  return (
    <>
      <button
        ref={button}
        type="button"
        class={className}
        title={title}
        popovertarget={id}
        aria-expanded={isOpen.value}
      >
        {label}
      </button>
      <div
        ref={panel}
        id={id}
        popover="auto"
        class="menu"
        onToggle={(event) => {
          isOpen.value = event.newState === "open";
        }}
      >
        {isOpen.value && children(() => panel.current?.hidePopover())}
      </div>
    </>
  );
}

/** Below the button or above it, whichever has more room, and within the window. */
function place(panel: HTMLElement, button: HTMLElement): void {
  const { left, top, bottom } = button.getBoundingClientRect();
  const opensUp = top > innerHeight - bottom;
  // The panel's own lengths are multiplied by any zoom that is around it.
  const length = (pixels: number): string => `${pixels / (panel.currentCSSZoom ?? 1)}px`;
  Object.assign(panel.style, {
    top: opensUp ? "auto" : length(bottom + 4),
    bottom: opensUp ? length(innerHeight - top + 4) : "auto",
    maxHeight: length((opensUp ? top : innerHeight - bottom) - 2 * MARGIN),
    left: "0",
  });
  const room = innerWidth - panel.getBoundingClientRect().width - MARGIN;
  panel.style.left = length(Math.max(MARGIN, Math.min(left, room)));
}

export interface Alternative<T> {
  value: T;
  label: string;
  detail?: string | null;
  disabled?: boolean;
}

interface ItemProps {
  label: string;
  detail?: string | null;
  chosen?: boolean;
  disabled?: boolean;
  onClick(): void;
}

export function MenuItem({ label, detail, chosen, disabled, onClick }: ItemProps): VNode {
  return (
    <button
      type="button"
      class="menu-item"
      aria-current={chosen || undefined}
      disabled={disabled}
      onClick={onClick}
    >
      {label}
      {detail && <small>{detail}</small>}
    </button>
  );
}

export interface ChoiceProps<T> {
  /** What is being chosen. */
  name: string;
  value: T;
  alternatives: readonly Alternative<T>[];
  onChange(value: T): void;
}

/** A menu of alternatives, whose button shows the one that is chosen. */
export function Choice<T>({ name, value, alternatives, onChange }: ChoiceProps<T>): VNode {
  const label = alternatives.find((alternative) => alternative.value === value)?.label ?? name;
  return (
    <Menu label={label}>
      {(close) => (
        <fieldset>
          <legend>{name}</legend>
          {alternatives.map((alternative) => (
            <MenuItem
              key={alternative.label}
              {...alternative}
              chosen={alternative.value === value}
              onClick={() => {
                close();
                if (alternative.value !== value) onChange(alternative.value);
              }}
            />
          ))}
        </fieldset>
      )}
    </Menu>
  );
}
