/** The keys that work outside the editor. `docs/page.md` lists them. */

import { go, togglePlaying } from "../state/moves";
import { isHelpOpen } from "../state/panes";
import { stopPresenting } from "../state/presenting";
import { isPresenting, selection } from "../state/store";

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
      return () => {
        isHelpOpen.value = true;
      };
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

export function startListeningToKeys(): void {
  addEventListener("keydown", onKeyDown);
}
