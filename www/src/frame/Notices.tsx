import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { ownCopyOf, showDraft, showOriginal } from "../state/address";
import { current, open } from "../state/documents";
import {
  failure,
  isEmbedded,
  isPresenting,
  type Notice,
  notice,
  retry,
  syllabus,
} from "../state/store";

export function Notices(): VNode {
  const dismiss = (): void => {
    notice.value = undefined;
  };
  return (
    <div class="notices" role="status">
      {failure.value && (
        <Banner
          notice={{
            text: failure.value,
            isError: true,
            actions: [{ name: "Try again", run: retry }],
          }}
        />
      )}
      <FromLink key={current.value.id} />
      {notice.value && <Banner notice={notice.value} dismiss={dismiss} />}
    </div>
  );
}

/** Says whether a link's program is as it was shared. */
function FromLink(): VNode | null {
  const { link, isOwn } = current.value;
  const dismissedWhile = useSignal<boolean | undefined>(undefined);
  const copy = useMemo(() => (link && !isOwn ? ownCopyOf(link) : undefined), [link, isOwn]);
  const isIdle = isEmbedded && !isOwn && !(copy && syllabus.value.stage);
  const isHidden = dismissedWhile.value === isOwn || isPresenting.value || isIdle;
  if (!link || isHidden) return null;
  const text = isOwn
    ? "This is your own copy of a link, with your changes. This browser keeps it."
    : "This program came from a link. Your own programs are untouched.";
  const actions = [
    ...(isOwn ? [{ name: "Show the original", run: () => void showOriginal(link) }] : []),
    ...(copy ? [{ name: "Back to my copy", run: () => open(copy) }] : []),
    ...(isEmbedded ? [] : [{ name: "Back to my draft", run: showDraft }]),
  ];
  const dismiss = (): void => {
    dismissedWhile.value = isOwn;
  };
  return <Banner notice={{ text, actions }} dismiss={dismiss} />;
}

function Banner({
  notice: { text, isError, actions },
  dismiss,
}: {
  notice: Notice;
  dismiss?(): void;
}): VNode {
  return (
    <div class={isError ? "notice error" : "notice"} role={isError ? "alert" : undefined}>
      <span>{text}</span>
      {actions?.map(({ name, run }) => (
        <button key={name} type="button" class="small" onClick={run}>
          {name}
        </button>
      ))}
      {dismiss && (
        <button type="button" class="small quiet close" aria-label="Dismiss" onClick={dismiss}>
          ×
        </button>
      )}
    </div>
  );
}
