import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface DialogProps {
  title: string;
  class: string;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal dialog, which is open for as long as it is drawn. */
export function Dialog({ title, class: className, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class={className} aria-label={title} onClose={onClose}>
      <div class="toolbar">
        <h2>{title}</h2>
        <button type="button" class="trailing" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </div>
      {children}
    </dialog>
  );
}
