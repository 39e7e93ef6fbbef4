import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { ownCopyOf, showDraft, showOriginal } from "../state/address";
import { current, open } from "../state/documents";
import {
  changeSyllabus,
  failure,
  isEmbedded,
  isPresenting,
  lesson,
  type Notice,
  notice,
  retry,
  syllabus,
  topic,
} from "../state/store";
import { PIPELINE } from "../state/topics";

export function Notices(): VNode {
  const dismiss = (): void => {
    notice.value = undefined;
  };
  return (
    <div role="status">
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
      {!topic.value.isPipeline && syllabus.value.version > 0 && <Version />}
      {notice.value && <Banner notice={notice.value} dismiss={dismiss} />}
    </div>
  );
}

/** Says that the topic is about what the pipeline has made, and not about the text. */
function Version(): VNode {
  const pass = lesson.value?.version;
  const text = `This is your program as the pipeline leaves it${pass ? ` after ${pass}` : ""}. Its lines are numbered in the graph.`;
  const actions = [
    {
      name: "Back to the pipeline",
      run: () => changeSyllabus({ topic: PIPELINE?.name, version: 0 }),
    },
    { name: "Study the original", run: () => changeSyllabus({ version: 0 }) },
  ];
  return <Banner notice={{ text, actions }} />;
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
