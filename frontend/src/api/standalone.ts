/** What an HTML file holds in place of a server. `rollouts/export/standalone.py` packs it. */

import { STANDALONE } from "@/lib/standalone";
import type { Rollout } from "./types";

export interface Contents {
  kind: "game" | "comparison" | "experiment";
  /** A game's title, a comparison's id or an experiment's number. */
  id: string;
  /** The command that repeats a result. */
  command: string;
  /** The API's replies, by their path and sorted query. */
  replies: Record<string, unknown>;
  /** A lone game by its title, or a game of each of some trials by the trial's name. */
  games: Record<string, Rollout>;
  /** Text files, by the address that they have in the console. */
  downloads: Record<string, [name: string, text: string]>;
  release: string;
  created_at_ms: number;
  licenses: string;
}

/** A file's own origin is opaque, and a request needs one. This can never be looked up. */
export const NO_ORIGIN = "http://snakelab.invalid";

export function contents(): Contents {
  return (window as unknown as { contents: Contents }).contents;
}

export function hasReply(path: string): boolean {
  return !STANDALONE || path in contents().replies;
}

export function canDownload(url: string): boolean {
  return !STANDALONE || url in contents().downloads;
}

export async function replyTo(request: Request): Promise<Response> {
  const url = new URL(request.url);
  url.searchParams.sort();
  const path = url.pathname + url.search;
  if (hasReply(path)) return Response.json(contents().replies[path]);
  const error = { reason: "not_in_file", message: "This is not in the file." };
  return Response.json({ error }, { status: 404 });
}
