/** The page in a lecture. */

import { batch } from "@preact/signals";
import { seek } from "./moves";
import { changeSyllabus, isPresenting, selection } from "./store";

export function startPresenting(): void {
  batch(() => {
    changeSyllabus({ stage: undefined });
    seek(0);
    isPresenting.value = true;
  });
  // Where full screen is refused, the presentation fills the window.
  document.documentElement.requestFullscreen?.().catch(() => undefined);
}

export function stopPresenting(): void {
  batch(() => {
    isPresenting.value = false;
    selection.value = undefined;
  });
  if (document.fullscreenElement) void document.exitFullscreen();
}

document.addEventListener("fullscreenchange", () => {
  if (!document.fullscreenElement) stopPresenting();
});
