/** Browser storage, which may be switched off, full, or holding something damaged. */

export type Shelf = "localStorage" | "sessionStorage";

/** What `parse` makes of the text under `key`, unless there is none or it throws. */
export function recall<T>(shelf: Shelf, key: string, parse: (stored: string) => T): T | undefined {
  try {
    const stored = window[shelf].getItem(`tacflow.${key}`);
    return stored === null ? undefined : parse(stored);
  } catch {
    return undefined;
  }
}

/** Returns whether the text was stored. */
export function remember(shelf: Shelf, key: string, value: string): boolean {
  try {
    window[shelf].setItem(`tacflow.${key}`, value);
    return true;
  } catch {
    return false;
  }
}
