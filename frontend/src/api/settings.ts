/** The settings of BC and PPO, and how what is typed for one is read. The server checks it all again. */

import { dataOf, http } from "./client";
import type { components } from "./schema";

export type SettingFacts = components["schemas"]["SettingFacts"];
export type Value = boolean | number | string;

/** A setting is given one value, a list of values to try, or a space to search. */
export type Form = "one" | "list" | "space";

export interface Row {
  facts: SettingFacts;
  text: string;
}

export interface Fault {
  fault: "empty" | "value" | "one_choice" | "falling" | "scale";
  /** The part of the text that is at fault. */
  part?: string;
}

type Reading = { value: Value | Value[] } | Fault;

const TRUTHS = new Map([
  ...["true", "yes", "on", "1"].map((word) => [word, true] as const),
  ...["false", "no", "off", "0"].map((word) => [word, false] as const),
]);

export function fetchSettings() {
  return dataOf(http.GET("/api/settings"));
}

/** A Chinese input method types full-width digits and stops. */
function tidy(text: string): string {
  return text.normalize("NFKC").replaceAll("。", ".").trim().toLowerCase();
}

export function splitList(text: string): string[] {
  return text.split(/[,，、]/).flatMap((part) => part.trim() || []);
}

function readValue(
  { kind, words, at_least, above, at_most }: SettingFacts,
  typed: string,
): Value | undefined {
  const text = tidy(typed);
  if (words.includes(text)) return text;
  if (kind === "text") return typed.trim();
  if (kind === "boolean") return TRUTHS.get(text);
  if (kind === "word" || !/^[+-]?(\d[\d_]*\.?\d*|\.\d+)(e[+-]?\d+)?$/.test(text)) return undefined;
  const number = Number(text.replaceAll("_", ""));
  const isOfKind = kind === "integer" ? Number.isSafeInteger(number) : Number.isFinite(number);
  const isWithin =
    number >= (at_least ?? number) && number > (above ?? -Infinity) && number <= (at_most ?? number);
  return isOfKind && isWithin ? number : undefined;
}

function readValues(facts: SettingFacts, parts: string[]): Value[] | Fault {
  const values = parts.map((part) => readValue(facts, part));
  if (values.includes(undefined)) return { fault: "value", part: parts[values.indexOf(undefined)] };
  return values.length > 0 ? (values as Value[]) : { fault: "empty" };
}

function readRange(facts: SettingFacts, text: string): Reading {
  const [, first = "", last = "", scale] = /^(.*?)\.\.([^:]*)(?::(.*))?$/.exec(text) ?? [];
  const ends = first && last ? readValues(facts, [first, last]) : [];
  if (!Array.isArray(ends)) return ends;
  const [low, high] = ends;
  if (typeof low !== "number" || typeof high !== "number" || low >= high) return { fault: "falling" };
  if (scale !== undefined && (scale.trim() !== "log" || low <= 0)) return { fault: "scale" };
  return { value: `${low}..${high}${scale ? ":log" : ""}` };
}

export function readRow({ facts, text }: Row, form: Form): Reading {
  if (text.trim() === "") return { fault: "empty" };
  if (form === "space" && facts.kind !== "text" && tidy(text).includes(".."))
    return readRange(facts, tidy(text));
  const values = readValues(facts, form === "one" ? [text.trim()] : splitList(text));
  if (!Array.isArray(values)) return values;
  const distinct = [...new Set(values)];
  if (form === "space" && distinct.length < 2) return { fault: "one_choice" };
  return { value: form === "one" ? (distinct[0] as Value) : distinct };
}

/** What a request sends for the rows, or null if any is at fault. */
export function readRows(rows: readonly Row[], form: Form): Record<string, Value | Value[]> | null {
  const read: Record<string, Value | Value[]> = {};
  for (const row of rows) {
    const reading = readRow(row, form);
    if ("fault" in reading) return null;
    read[row.facts.key] = reading.value;
  }
  return read;
}

/** All that a setting takes, if that can be listed. */
export function choicesOf({ kind, words }: SettingFacts): string[] {
  if (kind === "boolean") return ["true", "false"];
  return kind === "word" ? words : [];
}
