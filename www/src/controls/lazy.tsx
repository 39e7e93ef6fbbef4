import { signal } from "@preact/signals";
import type { FunctionComponent, VNode } from "preact";
import { useEffect } from "preact/hooks";

import { STALLED_MS } from "../engine/download";
import { notice } from "../state/store";

/** A component whose code is downloaded when it is first drawn. Until then it draws `meanwhile`. */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
  meanwhile: VNode | null = <progress aria-label="Loading" />,
): FunctionComponent<Props> {
  const loaded = signal<FunctionComponent<Props> | undefined>(undefined);
  const download = (): void => {
    const timer = setTimeout(giveUp, STALLED_MS);
    load()
      .then((component) => {
        loaded.value = component;
      }, giveUp)
      .finally(() => clearTimeout(timer));
  };
  return (props) => {
    const Loaded = loaded.value;
    useEffect(download, []);
    return Loaded ? <Loaded {...props} /> : meanwhile;
  };
}

/** A browser does not ask twice for a script that has failed, unless the page is loaded again. */
function giveUp(): void {
  notice.value = {
    text: "That part of tacflow could not be downloaded. Your work is kept.",
    isError: true,
    actions: [{ name: "Try again", run: () => location.reload() }],
  };
}
