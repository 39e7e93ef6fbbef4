/** A file dropped anywhere is opened or marked, before the editor would insert it instead. */

import { openFile } from "../state/loading";
import { filesToMark } from "../state/panes";

function accept(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  const files = [...event.dataTransfer.files];
  if (event.type !== "drop" || !files[0]) return;
  const areAnswers = filesToMark.value || files.length > 1 || /answers/i.test(files[0].name);
  if (areAnswers) filesToMark.value = files;
  else void openFile(files[0]);
}

export function startAcceptingFiles(): void {
  for (const type of ["dragover", "drop"] as const)
    addEventListener(type, accept, { capture: true });
}
