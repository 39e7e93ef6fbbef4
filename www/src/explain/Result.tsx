/** What can be done with the program that a lesson has made. */

import { batch } from "@preact/signals";
import type { VNode } from "preact";

import { keepVersion } from "../state/documents";
import { download, make, reportingFailure } from "../state/making";
import { changeOptions, edit, isEmbedded, notice, program } from "../state/store";

export function Result(): VNode {
  return (
    <>
      <button type="button" onClick={() => reportingFailure(copy)}>
        Copy
      </button>
      {!isEmbedded && (
        <button type="button" onClick={() => reportingFailure(putInEditor)}>
          Use the result
        </button>
      )}
    </>
  );
}

async function copy(): Promise<void> {
  const result = await make("result");
  try {
    await navigator.clipboard.writeText(result);
    notice.value = { text: "The result has been copied." };
  } catch {
    const actions = [{ name: "Download it", run: () => download("result.tac", result) }];
    notice.value = { text: "This browser will not copy the result.", isError: true, actions };
  }
}

async function putInEditor(): Promise<void> {
  const before = program.value;
  const result = await make("result");
  if (program.value !== before) return;
  const undo = (): void =>
    batch(() => {
      edit(before.text);
      changeOptions({ language: before.options.language });
    });
  keepVersion();
  batch(() => {
    edit(result);
    // Whatever it was made from, it is three-address code.
    changeOptions({ language: undefined });
    notice.value = {
      text: "The result is in the editor, where any topic can be studied on it.",
      actions: [{ name: "Undo", run: undo }],
    };
  });
}
