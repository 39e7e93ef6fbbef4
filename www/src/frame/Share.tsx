import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Menu } from "../controls/Menu";
import { fragmentFor } from "../state/link";
import { currentWork } from "../state/store";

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
      link.value = new URL(await fragmentFor(currentWork()), location.href).href;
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
        <strong>{outcome}</strong> The link holds this program, its conventions and this step.
        Nothing is uploaded. For an iframe, put ?embed before its #.
      </p>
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
