/** A file dropped anywhere is opened or marked, before the editor would insert it instead. */

import { openFile } from "../state/loading";
import { assigning, type Dropped, filesToMark } from "../state/panes";

const FOR_MARKING = /answers|^class\.json$|\.zip$/i;

function accept(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type !== "drop") return;
  const files = [...event.dataTransfer.items].flatMap(dropped);
  const [first] = files;
  const isOneFile = first instanceof File && files.length === 1;
  if (isOneFile && assigning.value) assigning.value = { roster: first };
  else if (isOneFile && !filesToMark.value && !FOR_MARKING.test(first.name)) void openFile(first);
  else if (first) filesToMark.value = files;
}

function dropped(item: DataTransferItem): Dropped[] {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry?.isDirectory ? [entry as FileSystemDirectoryEntry] : file ? [file] : [];
}

export function startAcceptingFiles(): void {
  for (const type of ["dragover", "drop"] as const)
    addEventListener(type, accept, { capture: true });
}
