import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Menu } from "../controls/Menu";
import { fragmentFor } from "../state/link";
import { currentWork, graphView, selection } from "../state/store";

/** Firefox opens no address that is longer than 1 MB, and Chromium none beyond 2 MB. */
const LONGEST_LINK = 1_000_000;

export function Share(): VNode {
  return (
    <Menu label="Share" class="primary">
      {() => <Link />}
    </Menu>
  );
}

function Link(): VNode {
  const link = useSignal("");
  const outcome = useSignal("");

  useEffect(() => {
    const copy = async (): Promise<void> => {
      const work = currentWork();
      const shown = {
        ...work,
        settings: { ...work.settings, view: graphView.peek() },
        selection: selection.peek(),
      };
      const { href } = new URL(await fragmentFor(shown), location.href);
      if (href.length > LONGEST_LINK) {
        outcome.value =
          "This program is too long for a link that browsers open. Send it as a file.";
        return;
      }
      link.value = href;
      try {
        await navigator.clipboard.writeText(link.value);
        outcome.value = "Copied.";
      } catch {
        outcome.value = "Copy the link from the box.";
      }
    };
    void copy();
  }, []);

  return (
    <div class="menu-form">
      <p role="status">
        <strong>{outcome}</strong>{" "}
        {link.value &&
          "The link holds this program, its conventions and this step. Nothing is uploaded. For an iframe, put ?embed before its #."}
      </p>
      {link.value.startsWith("file:") && (
        <p>
          <strong>It works on this computer only,</strong> since this page is a file here. Others
          can put the part from its # on after the address of their own copy.
        </p>
      )}
      {link.value && (
        <input
          type="text"
          readOnly
          aria-label="Share link"
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
    </div>
  );
}
