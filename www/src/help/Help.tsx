/** The manual, which is part of the page and so needs no other site. */

import { useSignal } from "@preact/signals";
import type { TargetedMouseEvent, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import pages from "#manual";
import { Dialog } from "../controls/Dialog";
import { isHelpOpen } from "../state/panes";

export function Help(): VNode {
  const place = useSignal({ file: pages[0]?.file, anchor: "" });
  const article = useRef<HTMLElement>(null);
  const { file, anchor } = place.value;
  useLayoutEffect(() => {
    article.current?.scrollTo(0, 0);
    document.getElementById(`help-${anchor}`)?.scrollIntoView();
  }, [place.value]);

  const followLink = (event: TargetedMouseEvent<HTMLElement>): void => {
    const href = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
    if (!href) return;
    event.preventDefault();
    const [other, anchor = ""] = href.split("#");
    if (href.startsWith("https:")) open(href, "_blank", "noopener");
    else place.value = { file: other || file, anchor };
  };

  return (
    <Dialog
      title="Help"
      class="help"
      onClose={() => {
        isHelpOpen.value = false;
      }}
    >
      <nav aria-label="Pages">
        {pages.map((page) => (
          <button
            key={page.file}
            type="button"
            class="menu-item"
            aria-current={page.file === file || undefined}
            onClick={() => {
              place.value = { file: page.file, anchor: "" };
            }}
          >
            {page.title}
          </button>
        ))}
      </nav>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: Enter on a link is a click too */}
      <article
        ref={article}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        onClick={followLink}
        // It is our own manual, and no user's text.
        dangerouslySetInnerHTML={{ __html: pages.find((page) => page.file === file)?.html ?? "" }}
      />
    </Dialog>
  );
}
