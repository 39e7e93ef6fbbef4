/** Marks answer files against the program on the page. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";

import { Dialog } from "../controls/Dialog";
import { messageOf } from "../engine/errors";
import { readText } from "../state/loading";
import { download, make } from "../state/making";
import { filesToMark } from "../state/panes";

async function marksFor(files: File[], asCsv: boolean): Promise<string> {
  const read = async (file: File): Promise<[string, { Ok: string } | { Err: string }]> => [
    file.name,
    await readText(file).then(
      (text) => ({ Ok: text }),
      (error: Error) => ({ Err: error.message }),
    ),
  ];
  return make({ marks: [await Promise.all(files.map(read)), asCsv] });
}

export function Marks({ files }: { files: File[] }): VNode {
  const outcome = useSignal<{ files: File[]; report?: string; error?: string } | undefined>(
    undefined,
  );
  const settle = (result: { report?: string; error?: string }): void => {
    if (filesToMark.peek() === files) outcome.value = { files, ...result };
  };
  const fail = (error: unknown): void =>
    settle({ error: `These could not be marked: ${messageOf(error)}.` });
  useEffect(() => {
    if (files.length > 0) marksFor(files, false).then((report) => settle({ report }), fail);
  }, [files]);
  const { report, error } = outcome.value?.files === files ? outcome.value : {};
  return (
    <Dialog
      title="Marks for live variables"
      class="marks"
      onClose={() => {
        filesToMark.value = undefined;
      }}
    >
      <p>
        Drop answer files here, or pick them. Their use, def, in and out sets are marked against the
        program and conventions on the page, and nothing is uploaded.
      </p>
      <input
        type="file"
        multiple
        aria-label="Answer files"
        onChange={({ currentTarget }) => {
          filesToMark.value = [...(currentTarget.files ?? [])];
          currentTarget.value = "";
        }}
      />
      {files.length > 0 && !report && !error && <progress aria-label="Marking" />}
      {error && (
        <p class="wrong" role="alert">
          {error}
        </p>
      )}
      {report && (
        <>
          <pre>{report}</pre>
          <button
            type="button"
            class="primary"
            onClick={() => marksFor(files, true).then((csv) => download("marks.csv", csv), fail)}
          >
            Download as CSV
          </button>
        </>
      )}
    </Dialog>
  );
}
