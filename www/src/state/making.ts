/** Asking the wasm for a file, and handing that to the user. */

import type { Task } from "#wasm/tacflow.js";
import { messageOf } from "../engine/errors";
import { perform } from "../engine/tasks";
import { notice, program, request } from "./store";

/** What `task` makes of the page as it stands. */
export function make(task: Task): Promise<string> {
  return perform(program.value, request.value, task);
}

/** Runs `work`, and tells the user if it fails. */
export function reportingFailure(work: () => Promise<void>): void {
  work().catch((error: unknown) => {
    const cause = messageOf(error);
    notice.value = { text: `That could not be made: ${cause}.`, isError: true };
  });
}

export function download(name: string, contents: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
