/** The page in a lecture. */

import { batch } from "@preact/signals";
import { seek } from "./moves";
import { changeSyllabus, isPresenting, notice, selection, topic } from "./store";

export function startPresenting(): void {
  if (isPresenting.value) return;
  batch(() => {
    changeSyllabus({ topic: topic.value.name, stage: undefined });
    seek(0);
    isPresenting.value = true;
    if (!notice.value?.isError) notice.value = undefined;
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
