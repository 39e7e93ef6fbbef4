/** Putting an example or a file in place of the current program, undoably. */

import { batch } from "@preact/signals";
import { messageOf } from "../engine/errors";
import { MOST_TEXT_BYTES } from "./link";
import { changeOptions, currentWork, notice, openingPosition, replaceWork } from "./store";

export function load(text: string, announcement: string, inputs: [string, string][] = []): void {
  const before = currentWork();
  // These options name things in the program that is being replaced.
  const options = {
    ...before.settings.options,
    ignore: [],
    function: undefined,
    language: undefined,
  };
  replaceWork({
    text: text.replace(/\r\n?/g, "\n"),
    settings: {
      ...before.settings,
      options,
      syllabus: { ...before.settings.syllabus, skip: 0, block: undefined, inputs },
      attempts: [],
      position: openingPosition(),
    },
  });
  notice.value = {
    text: announcement,
    actions: [{ name: "Undo", run: () => replaceWork(before) }],
  };
}

/** The text of a file. Rejects with a message for the user. */
export function readText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const refuse = (cause: string): void => reject(new Error(`${file.name} ${cause}.`));
    if (file.size > MOST_TEXT_BYTES) return refuse("is larger than the limit of 8 MB");
    const reader = new FileReader();
    reader.onerror = () => refuse("could not be read");
    reader.onload = () => {
      const text = String(reader.result);
      if (text.includes("\0"))
        refuse("is not a text file: save the listing as plain text, or paste it");
      else resolve(text);
    };
    reader.readAsText(file);
  });
}

export async function openFile(file: File): Promise<void> {
  try {
    const text = await readText(file);
    batch(() => {
      load(text, `Opened ${file.name}.`);
      if (file.name.endsWith(".py")) changeOptions({ language: "python" });
    });
  } catch (error) {
    notice.value = { text: messageOf(error), isError: true };
  }
}
