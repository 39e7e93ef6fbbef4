/** Local storage, which may be switched off, full, or holding something damaged. */

const PREFIX = "tacflow.";

/** What the browser would not store. It lasts as long as the tab. */
const refused = new Map<string, string>();

/** What `use` gives, unless it throws. */
export function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** What `parse` makes of the text under `key`, unless there is none or it throws. */
export function recall<T>(key: string, parse: (stored: string) => T): T | undefined {
  const stored = refused.get(key) ?? attempt(() => localStorage.getItem(PREFIX + key));
  return typeof stored === "string" ? attempt(() => parse(stored)) : undefined;
}

/** Returns whether the text will outlast the tab. */
export function remember(key: string, value: string): boolean {
  try {
    localStorage.setItem(PREFIX + key, value);
    refused.delete(key);
    return true;
  } catch {
    refused.set(key, value);
    return false;
  }
}

/** Whether the browser has refused any text whose key has this start. */
export function hasRefused(start: string): boolean {
  return [...refused.keys()].some((key) => key.startsWith(start));
}

export function forget(key: string): void {
  refused.delete(key);
  attempt(() => localStorage.removeItem(PREFIX + key));
}

export function keys(): string[] {
  const stored = attempt(() => Object.keys(localStorage)) ?? [];
  const ours = stored
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length));
  return [...new Set([...ours, ...refused.keys()])];
}
