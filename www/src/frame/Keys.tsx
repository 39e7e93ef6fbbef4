/** The keys that work outside the editor, and the dialog that lists them. */

import { createRef, type VNode } from "preact";
import { useEffect } from "preact/hooks";
import { go, togglePlaying } from "../state/moves";
import { stopPresenting } from "../state/presenting";
import { isPresenting, selection } from "../state/store";

const KEYS = [
  ["→ or Page Down", "Step"],
  ["← or Page Up", "Back"],
  ["Shift with any of those", "Jump a pass"],
  ["Home, End", "The start, the answer"],
  ["Space", "Play or pause"],
  ["Escape", "Close a card, or leave the editor or the presentation"],
  ["↑ ↓ + − on the graph", "Scroll and zoom; with Shift, ↑ ↓ scroll sideways"],
  ["?", "This list"],
];

const dialog = createRef<HTMLDialogElement>();

export function showKeys(): void {
  dialog.current?.showModal();
}

function actionFor({ key, shiftKey, target }: KeyboardEvent): (() => void) | undefined {
  switch (key) {
    case "ArrowRight":
    case "PageDown":
      return () => go(shiftKey ? "nextPhase" : "forward");
    case "ArrowLeft":
    case "PageUp":
      return () => go(shiftKey ? "previousPhase" : "back");
    case "Home":
      return () => go("start");
    case "End":
      return () => go("end");
    case " ":
      // On a button or a checkbox, Space presses it.
      return target instanceof Element && target.matches("button, input")
        ? undefined
        : togglePlaying;
    case "Escape":
      return () => {
        if (selection.value) selection.value = undefined;
        else if (isPresenting.value) stopPresenting();
      };
    case "?":
      return showKeys;
    default:
      return undefined;
  }
}

function onKeyDown(event: KeyboardEvent): void {
  // A clicker has only these keys, and must not be stopped by a menu that was left open.
  if (isPresenting.value && event.key.startsWith("Page"))
    document.querySelector<HTMLElement>(":popover-open")?.hidePopover();
  const isTyping =
    event.target instanceof Element &&
    event.target.closest(".cm-editor, input:not([type=checkbox]), select");
  const isElsewhere = isTyping || document.querySelector("dialog[open], :popover-open");
  if (isElsewhere || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey)
    return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}

export function Keys(): VNode {
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  return (
    <dialog ref={dialog} aria-label="Keys">
      <h2>Keys</h2>
      <dl>
        {KEYS.map(([keys, effect]) => (
          <div key={keys}>
            <dt>{keys}</dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
      <button type="button" onClick={() => dialog.current?.close()}>
        Close
      </button>
    </dialog>
  );
}
