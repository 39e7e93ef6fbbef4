/** Asking the wasm for a file, and handing that to the user. */

import type { Task } from "#wasm/tacflow.js";
import { messageOf } from "../engine/errors";
import { perform } from "../engine/tasks";
import { type Notice, notice, program, request } from "./store";

/** What `task` makes of the page as it stands. */
export function make(task: Task): Promise<string> {
  return perform(program.value, request.value, task);
}

const SLOW_MS = 500;
const WORKING: Notice = { text: "Working…" };

/** Runs `work`, and tells the user if it is slow or fails. */
export function reportingFailure(work: () => Promise<void>): void {
  const timer = setTimeout(() => {
    notice.value = WORKING;
  }, SLOW_MS);
  const retry = (): void => {
    notice.value = undefined;
    reportingFailure(work);
  };
  work()
    .catch((error: unknown) => {
      const text = `That could not be made: ${messageOf(error)}.`;
      notice.value = { text, isError: true, actions: [{ name: "Try again", run: retry }] };
    })
    .finally(() => {
      clearTimeout(timer);
      if (notice.value === WORKING) notice.value = undefined;
    });
}

export function download(name: string, contents: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
