/** Preferences kept in the browser. Storage can be switched off, and the console then merely forgets. */

const PREFIX = "snakelab.v1.";

export function recall<Value extends string>(key: string, allowed: readonly Value[]): Value | undefined {
  try {
    const stored = localStorage.getItem(PREFIX + key);
    return allowed.find((value) => value === stored);
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: string): void {
  try {
    localStorage.setItem(PREFIX + key, value);
  } catch {
    // The choice still holds until the page is reloaded.
  }
}
