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

/** Reads a number with no sign or exponent, such as 0.25, from a form. */
export function parseDecimal(text: string): number | null {
  const typed = text.normalize("NFKC").replace("。", ".").trim();
  return /^(\d+\.?\d*|\.\d+)$/.test(typed) ? Number(typed) : null;
}

/** Reads a share above 0 and at most 1, typed as 0.7, 70% or 70. */
export function parseShare(text: string): number | null {
  const typed = text.normalize("NFKC").replace("。", ".").trim();
  const [, digits, percent] = /^(\d+\.?\d*|\.\d+)\s*(%?)$/.exec(typed) ?? [];
  // Moving the point, unlike dividing, leaves no rounding error.
  const share = Number(percent || Number(digits) > 1 ? `${digits}e-2` : digits);
  return share > 0 && share <= 1 ? share : null;
}
