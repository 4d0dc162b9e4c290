import { dataOf, http } from "./client";
import type { ShownGame } from "./downloads";
import { followJob } from "./jobs";
import type { components } from "./schema";

export type Insight = components["schemas"]["Insight"];
export type Meal = components["schemas"]["Meal"];

/** The server answers for this many positions at once. */
export const INSIGHT_WINDOW = 2048;

/** A game that the server has, or one that is sent along. */
export type InsightSubject = ShownGame | { rollout: unknown };
export type InsightRequest = InsightSubject & { policy?: string; offset?: number };

/** Asks, and waits for the job's answer. */
export async function fetchInsight(request: InsightRequest, signal: AbortSignal): Promise<Insight> {
  const body = { teacher: "streets", offset: 0, limit: INSIGHT_WINDOW, ...request } as const;
  const asked = await dataOf(http.POST("/api/play/insights", { body }));
  const read = (job_id: string) =>
    dataOf(http.GET("/api/play/insights/{job_id}", { params: { path: { job_id } } }));
  return (await followJob(asked, read, { signal })).insight as Insight;
}
