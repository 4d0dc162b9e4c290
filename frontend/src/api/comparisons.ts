import { dataOf, http, patiently } from "./client";
import type { components } from "./schema";

type Schemas = components["schemas"];

export type Comparison = Schemas["Comparison"];
export type ComparisonItem = Schemas["ComparisonItem"];
export type ComparisonRequest = Schemas["NewComparison"];
export type Result = Schemas["ComparisonResult"];
export type Pair = Schemas["Pair"];
export type Patterns = Schemas["Patterns"];
export type Place = Schemas["Place"];
export type Score = Schemas["PolicyScore"];

export const MOST_POLICIES = 64;
export const MOVE_SECONDS = { least: 0.001, usual: 1, most: 3600 };
export const USUAL_LENGTH = 2;
export const MOST_STARTS_BYTES = 800_000; // a request may have 1 MB, and JSON escapes each quote and line end
export const COMPARISON_NUMBERS = ["size", "games", "seed"] as const;

/** A comparison that has ended with a result. */
export interface Found {
  comparison: Comparison;
  result: Result;
}

/** One policy's game in a comparison. Both are counted from 0. */
export interface ComparedGame {
  comparison_id: string;
  game: number;
  policy: number;
}

export function isUnderWay({ status }: ComparisonItem): boolean {
  return status === "queued" || status === "running";
}

export function fetchComparisons() {
  return dataOf(http.GET("/api/comparisons"));
}

export function fetchComparison(comparison_id: string) {
  return dataOf(http.GET("/api/comparisons/{comparison_id}", { params: { path: { comparison_id } } }));
}

export function startComparison(body: ComparisonRequest) {
  return dataOf(http.POST("/api/comparisons", { body }));
}

export function cancelComparison(comparison_id: string) {
  const params = { path: { comparison_id } };
  return dataOf(http.POST("/api/comparisons/{comparison_id}/cancel", { params }));
}

export function removeComparison(comparison_id: string) {
  const params = { path: { comparison_id } };
  return dataOf(http.POST("/api/comparisons/{comparison_id}/remove", { params }));
}

export function leaderboardUrl(comparison_id: string): string {
  return `/api/comparisons/${comparison_id}/leaderboard.csv`;
}

export function startsUrl(comparison_id: string): string {
  return `/api/comparisons/${comparison_id}/starts.jsonl`;
}

export function fetchStarts(comparison_id: string) {
  const params = { path: { comparison_id } };
  return dataOf(http.GET("/api/comparisons/{comparison_id}/starts.jsonl", { params, parseAs: "text" }));
}

export function fetchPatterns(comparison_id: string, policy: number) {
  const params = { path: { comparison_id, policy } };
  return dataOf(http.GET("/api/comparisons/{comparison_id}/patterns/{policy}", { params, fetch: patiently }));
}

export function explainComparedGame(path: ComparedGame) {
  return dataOf(
    http.POST("/api/comparisons/{comparison_id}/games/{game}/{policy}/explanation", { params: { path } }),
  );
}

export async function fetchComparedGame(path: ComparedGame) {
  const params = { path, query: { limit: 0 } };
  const reply = await dataOf(http.GET("/api/comparisons/{comparison_id}/games/{game}/{policy}", { params }));
  return reply.rollout;
}
