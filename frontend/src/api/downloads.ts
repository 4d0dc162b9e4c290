import { createQuerySerializer } from "openapi-fetch";
import { STANDALONE } from "@/lib/standalone";
import { dataOf, http, patiently } from "./client";
import type { ComparedGame } from "./comparisons";
import { phaseName } from "./phases";
import { contents } from "./standalone";
import type { PhaseAddress, RolloutAddress } from "./types";

/** Long enough for any browser to have begun saving. */
const BLOB_LIFE_MS = 60_000;

export function rolloutName(address: RolloutAddress): string {
  return `${phaseName(address)}/${address.source}/${address.rollout_id}`;
}

export function comparedGameName({ comparison_id, policy, game }: ComparedGame): string {
  return `compare/${comparison_id}/${policy}/${game}`;
}

export interface ShownGame extends Pick<RolloutAddress, "created_at_ms"> {
  /** The name that the `export` command knows it by. */
  game: string;
}

export function exportUrl(
  form: "gif" | "html" | "trace" | "steps",
  query: ShownGame & { theme?: string; allow_large?: boolean },
): string {
  return `/api/export/${form}?${createQuerySerializer()(query)}`;
}

export function comparisonHtmlUrl(comparison_id: string): string {
  return `/api/comparisons/${comparison_id}/result.html`;
}

export function experimentHtmlUrl(number: number): string {
  return `/api/experiments/${number}/result.html`;
}

export function fetchExportSize(query: ShownGame) {
  return dataOf(http.GET("/api/export/size", { params: { query }, fetch: patiently }));
}

export function phaseFileUrl(
  address: PhaseAddress,
  file: "history.csv" | "run.json" | "parent.pt" | "plugins.json",
): string {
  const { stage_id, phase, trial } = address;
  return `/api/stages/${stage_id}/${phase}/${file}${trial ? `?${new URLSearchParams({ trial })}` : ""}`;
}

function save(href: string, download = ""): void {
  Object.assign(document.createElement("a"), { href, download }).click();
}

function saveBlob(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  save(href, name);
  setTimeout(() => URL.revokeObjectURL(href), BLOB_LIFE_MS);
}

async function open(url: string) {
  const response = await fetch(url);
  if (response.ok) return { response, data: response };
  return { response, error: await response.json().catch(() => undefined) };
}

/** Saves a file, or throws the server's refusal, which a plain link would leave unsaid. */
export async function download(url: string): Promise<void> {
  const packed = STANDALONE && contents().downloads[url];
  if (packed) return saveBlob(new Blob([packed[1]], { type: "application/octet-stream" }), packed[0]);
  const response = await dataOf(open(url));
  const name = /filename="([^"]+)"/.exec(response.headers.get("Content-Disposition") ?? "")?.[1];
  if (name && response.headers.has("Content-Length")) return saveBlob(await response.blob(), name);
  // A stream may be larger than a page can hold, so the browser asks again and writes it straight to disk.
  await response.body?.cancel();
  save(url);
}
