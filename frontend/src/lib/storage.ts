/** What is kept in the browser. Storage can be switched off, and the console then merely forgets. */

const PREFIX = "snakelab.v1.";

export function recallText(key: string): string | null {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

export function recall<Value extends string>(key: string, allowed: readonly Value[]): Value | undefined {
  const stored = recallText(key);
  return allowed.find((value) => value === stored);
}

/** Returns whether the value will outlast a reload. */
export function remember(key: string, value: string): boolean {
  try {
    localStorage.setItem(PREFIX + key, value);
    return true;
  } catch {
    return false;
  }
}
