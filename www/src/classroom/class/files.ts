/** Folders and zip files, as lists of files. */

import { strToU8, unzipSync, zipSync } from "fflate";

import { MOST_TEXT_BYTES } from "../../state/link";
import { readText } from "../../state/loading";
import type { Dropped } from "../../state/panes";

/** What one zip file may unpack to. */
const MOST_UNPACKED_BYTES = 16 * MOST_TEXT_BYTES;

export interface Found {
  path: string;
  /** Rejects with the reason that it has none. */
  text(): Promise<string>;
}

export function zipped(files: [path: string, text: string][]): Uint8Array<ArrayBuffer> {
  return new Uint8Array(
    zipSync(Object.fromEntries(files.map(([path, text]) => [path, strToU8(text)]))),
  );
}

/** Every file in what was dropped, but for hidden ones. */
export async function filesIn(dropped: Dropped[]): Promise<Found[]> {
  const all = dropped.map((each) =>
    each instanceof File ? ofFile(each, each.webkitRelativePath || each.name) : ofEntry(each),
  );
  return (await Promise.all(all)).flat().filter(({ path }) => !/(^|\/)\./.test(path));
}

function unreadable(path: string, cause: string): Found {
  return { path, text: () => Promise.reject(new Error(cause)) };
}

async function ofFile(file: File, path: string): Promise<Found[]> {
  if (!/\.zip$/i.test(path)) return [{ path, text: () => readText(file, "it") }];
  try {
    const found: Found[] = [];
    let room = MOST_UNPACKED_BYTES;
    const inside = unzipSync(new Uint8Array(await file.arrayBuffer()), {
      filter({ name, originalSize }) {
        const fits = originalSize <= Math.min(room, MOST_TEXT_BYTES);
        if (fits) room -= originalSize;
        else found.push(unreadable(`${path}/${name}`, "it is too large to unpack"));
        return fits && !name.endsWith("/");
      },
    });
    for (const [name, bytes] of Object.entries(inside))
      found.push({
        path: `${path}/${name}`,
        text: () => readText(new File([new Uint8Array(bytes)], name), "it"),
      });
    return found;
  } catch {
    return [unreadable(path, "it cannot be unpacked")];
  }
}

async function ofEntry(entry: FileSystemEntry): Promise<Found[]> {
  const path = entry.fullPath.slice(1);
  try {
    if (entry.isFile) {
      const own = entry as FileSystemFileEntry;
      return await ofFile(await new Promise((resolve, reject) => own.file(resolve, reject)), path);
    }
    const [reader, all] = [
      (entry as FileSystemDirectoryEntry).createReader(),
      [] as FileSystemEntry[],
    ];
    // A reader gives its entries a hundred or so at a time.
    for (let before = -1; before < all.length; ) {
      before = all.length;
      all.push(
        ...(await new Promise<FileSystemEntry[]>((resolve, reject) =>
          reader.readEntries(resolve, reject),
        )),
      );
    }
    return (await Promise.all(all.map(ofEntry))).flat();
  } catch {
    return [unreadable(path, "it could not be opened")];
  }
}
