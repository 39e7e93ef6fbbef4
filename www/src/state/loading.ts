/** Opening an example, an exercise or a file as a program of its own. */

import { batch } from "@preact/signals";
import { messageOf } from "../engine/errors";
import { begin, undoBeginning } from "./documents";
import type { Example } from "./examples";
import type { Entry } from "./library";
import { MOST_TEXT_BYTES } from "./link";
import type { Trimmings } from "./settings";
import { changeOptions, notice } from "./store";

export function load(
  text: string,
  about: Partial<Entry>,
  announcement: string,
  trimmings: Trimmings = {},
): void {
  begin(text.replace(/\r\n?/g, "\n"), about, trimmings);
  notice.value = {
    text: announcement,
    actions: [{ name: "Undo", run: undoBeginning }],
  };
}

export function openExample({ name, teaches, text, trimmings }: Example): void {
  load(text, { name }, `${name}. ${teaches}`, trimmings);
}

/** The text of a file. Rejects with a message for the user, which calls it by `name`. */
export function readText(file: File, name = file.name): Promise<string> {
  return new Promise((resolve, reject) => {
    const refuse = (cause: string): void => reject(new Error(`${name} ${cause}.`));
    if (file.size > MOST_TEXT_BYTES) return refuse("is larger than the limit of 8 MB");
    const reader = new FileReader();
    reader.onerror = () => refuse("could not be read");
    reader.onload = () => {
      const text = String(reader.result);
      if (text.includes("\0")) refuse("is not a text file: save it as plain text, or paste it");
      else resolve(text);
    };
    reader.readAsText(file);
  });
}

export async function openFile(file: File): Promise<void> {
  try {
    const text = await readText(file);
    batch(() => {
      load(text, { name: file.name, isOwn: true }, `Opened ${file.name}.`);
      if (file.name.endsWith(".py")) changeOptions({ language: "python" });
      if (/\.(c|cpp|java|pas|tip)$/.test(file.name)) changeOptions({ language: "structured" });
    });
  } catch (error) {
    notice.value = { text: messageOf(error), isError: true };
  }
}
