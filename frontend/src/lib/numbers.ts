export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** Reads a whole number from an address, where anything may have been typed. */
export function parseWhole(text: string | null | undefined): number | null {
  return text && /^\d{1,15}$/.test(text) ? Number(text) : null;
}

/** Reads a whole number from a form. A Chinese input method types full-width digits. */
export function parseTyped(text: string): number | null {
  return parseWhole(
    text
      .normalize("NFKC")
      .trim()
      .replace(/[,_](?=\d{3}(\D|$))/g, ""),
  );
}
