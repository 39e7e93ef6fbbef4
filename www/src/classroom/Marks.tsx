/** Marks answer files against the program on the page. */

import { signal } from "@preact/signals";
import { createRef, type VNode } from "preact";
import { readText } from "../state/loading";
import { download, make, reportingFailure } from "../state/making";

type AnswerFile = [name: string, text: { Ok: string } | { Err: string }];

const dialog = createRef<HTMLDialogElement>();
const marks = signal<{ files: AnswerFile[]; report: string } | undefined>(undefined);

export function showMarks(): void {
  marks.value = undefined;
  dialog.current?.showModal();
}

/** Whether dropped files are answers, and not a program to open. */
export function areAnswers(files: File[]): boolean {
  return (
    !!dialog.current?.open || files.length > 1 || files.some(({ name }) => /answers/i.test(name))
  );
}

export function mark(picked: File[]): void {
  const read = async (file: File): Promise<AnswerFile> => [
    file.name,
    await readText(file).then(
      (text) => ({ Ok: text }),
      (error: Error) => ({ Err: error.message }),
    ),
  ];
  reportingFailure(async () => {
    const files = await Promise.all(picked.map(read));
    dialog.current?.close();
    marks.value = { files, report: await make({ marks: [files, false] }) };
    dialog.current?.showModal();
  });
}

export function Marks(): VNode {
  const { files, report } = marks.value ?? {};
  return (
    <dialog ref={dialog} class="marks" aria-label="Marks">
      <h2>Marks for live variables</h2>
      <p>
        Drop answer files here, or pick them. Their use, def, in and out sets are marked against the
        program and conventions on the page, and nothing is uploaded.
      </p>
      <input
        type="file"
        multiple
        aria-label="Answer files"
        onChange={({ currentTarget }) => {
          mark([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
      {report && <pre>{report}</pre>}
      <div class="toolbar">
        {files && (
          <button
            type="button"
            class="primary"
            onClick={() =>
              reportingFailure(async () =>
                download("marks.csv", await make({ marks: [files, true] })),
              )
            }
          >
            Download as CSV
          </button>
        )}
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </div>
    </dialog>
  );
}
