/** Whether everything on the page can be seen. */

import { expect } from "@playwright/test";

/** In the page: what is off the screen, cut off or under something else. */
function troubles() {
  const found = [];
  const name = (element) => element.outerHTML.slice(0, 120);
  const isShown = (element) =>
    element.checkVisibility({ visibilityProperty: true }) &&
    element.getBoundingClientRect().height > 1 &&
    !element.closest(".unseen") &&
    getComputedStyle(element).clipPath === "none";
  const all = (selector) => [...document.querySelectorAll(selector)].filter(isShown);
  const overflows = (it) =>
    it.scrollWidth > it.clientWidth + 1 || it.scrollHeight > it.clientHeight + 1;

  // The source, the pictures and the table are windows on more than fits. All else must be whole.
  for (const element of all(
    "html, header, main, .player, .explanation, .story, .prompt, .breadcrumb",
  ))
    if (overflows(element)) found.push(`clipped: ${name(element)}`);
  const windows = ".editor, .drawing, .figure, .table, .names";
  for (const element of all(`button, input, select, h2, h3, p, .equation, .timeline, ${windows}`)) {
    if (element.parentElement.closest(windows)) continue;
    const { left, top, right, bottom } = element.getBoundingClientRect();
    if (left < -1 || top < -1 || right > innerWidth + 1 || bottom > innerHeight + 1)
      found.push(`off the screen: ${name(element)}`);
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    const points = [
      [x, top + 2],
      [x, bottom - 2],
      [left + 6, y],
      [right - 6, y],
    ];
    const takesPointer = getComputedStyle(element).pointerEvents !== "none";
    if (
      takesPointer &&
      points.some((point) => !element.contains(document.elementFromPoint(...point)))
    )
      found.push(`covered: ${name(element)}`);
  }

  // What the step is about must be within its window.
  for (const element of all(".block[data-tone=current] .name, .node[data-tone=current]").slice(
    0,
    1,
  )) {
    const { left, top, width, height } = element.getBoundingClientRect();
    const there = document.elementFromPoint(left + width / 2, top + height / 2);
    const isWindowed = document.querySelector(".drawing .lines [data-tone]");
    if (!element.contains(there) && !isWindowed) found.push(`out of view: ${name(element)}`);
  }
  return found;
}

export async function expectAllInSight(page, where) {
  await expect.poll(() => page.evaluate(troubles), { message: where, timeout: 5000 }).toEqual([]);
}

/** Keeps a presentation in a window of the size that the test has chosen. */
export function refuseFullScreen(page) {
  return page.evaluate(() => {
    Element.prototype.requestFullscreen = () => Promise.reject(new TypeError("refused"));
  });
}
