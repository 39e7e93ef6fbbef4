import type { VNode } from "preact";
import { isFromLink, keepAsDraft, returnToDraft } from "../state/draft";
import { failure, type Notice, notice } from "../state/store";

const FROM_LINK: Notice = {
  text: "This program came from a link. Your own draft is untouched.",
  actions: [
    { name: "Back to my draft", run: returnToDraft },
    { name: "Make this my draft", run: keepAsDraft },
  ],
};

export function Notices(): VNode {
  const dismiss = (): void => {
    notice.value = undefined;
  };
  return (
    <div class="notices" role="status">
      {failure.value && <Banner notice={{ text: failure.value, isError: true }} />}
      {isFromLink.value && <Banner notice={FROM_LINK} />}
      {notice.value && <Banner notice={notice.value} dismiss={dismiss} />}
    </div>
  );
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
