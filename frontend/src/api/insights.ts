import { ApiError, dataOf, http } from "./client";
import type { ShownGame } from "./downloads";
import type { components } from "./schema";

export type Insight = components["schemas"]["Insight"];
export type Meal = components["schemas"]["Meal"];

/** The server answers for this many positions at once. */
export const INSIGHT_WINDOW = 2048;
const POLL_MS = 150;

/** A game that the server has, or one that is sent along. */
export type InsightSubject = ShownGame | { rollout: unknown };
export type InsightRequest = InsightSubject & { policy?: string; offset?: number };

/** Asks, and waits for the job's answer. */
export async function fetchInsight(request: InsightRequest, signal: AbortSignal): Promise<Insight> {
  const body = { teacher: "tree", offset: 0, limit: INSIGHT_WINDOW, ...request } as const;
  let reply = await dataOf(http.POST("/api/play/insights", { body }));
  const params = { path: { job_id: reply.id } };
  while (!reply.insight) {
    if (reply.job.error) throw new ApiError(reply.job.error.reason, reply.job.error.message);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    signal.throwIfAborted();
    reply = await dataOf(http.GET("/api/play/insights/{job_id}", { params }));
  }
  return reply.insight;
}
