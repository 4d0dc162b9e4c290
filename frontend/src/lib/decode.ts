/** Windows tools save UTF-16, or UTF-8 with a byte order mark. JSON begins in ASCII, so a zero byte gives UTF-16 away. */
export function decodeJson(bytes: Uint8Array): unknown {
  const [first, second] = bytes;
  const wide = first === 0xfe || first === 0 ? "utf-16be" : "utf-16le";
  const isWide = first === 0xff || wide === "utf-16be" || second === 0;
  return JSON.parse(new TextDecoder(isWide ? wide : "utf-8").decode(bytes));
}
