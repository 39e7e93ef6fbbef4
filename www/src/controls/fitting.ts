import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const STEP = 0.05;

/**
 * Shrinks the text of an element until it needs no scrolling, as far as its `--least-fit` allows.
 * Its style sheet multiplies its font size by `--fit`.
 */
export function useFitting<T extends HTMLElement>(): RefObject<T | null> {
  const element = useRef<T>(null);
  useLayoutEffect(() => fit(element.current));
  useLayoutEffect(() => {
    const refit = (): void => fit(element.current);
    const observer = new ResizeObserver(() => requestAnimationFrame(refit));
    if (element.current) observer.observe(element.current);
    addEventListener("resize", refit);
    return () => {
      observer.disconnect();
      removeEventListener("resize", refit);
    };
  }, []);
  return element;
}

function fit(element: HTMLElement | null): void {
  if (!element) return;
  const overflows = (): boolean => element.scrollHeight > element.clientHeight;
  element.style.removeProperty("--fit");
  if (overflows()) {
    const least = Number(getComputedStyle(element).getPropertyValue("--least-fit"));
    for (let scale = 1 - STEP; scale > least - STEP / 2 && overflows(); scale -= STEP)
      element.style.setProperty("--fit", scale.toFixed(2));
  }
  // If it scrolls after all, the keyboard must reach it.
  if (overflows()) element.tabIndex = 0;
  else element.removeAttribute("tabindex");
}
