import { ApiError, dataOf, http } from "./client";
import type { components } from "./schema";

export type JobState = components["schemas"]["JobState"];

const POLL_MS = 150;

export function cancelJob(job_id: string) {
  // With `keepalive`, the request outlives a page that is closing.
  return dataOf(http.POST("/api/jobs/{job_id}/cancel", { params: { path: { job_id } }, keepalive: true }));
}

export interface Following {
  /** Aborted once nobody waits for the answer. */
  signal: AbortSignal;
  /** The address names the job, so a reload will find it again. */
  outlivesPage?: boolean;
  onProgress?: (job: JobState) => void;
}

/** Polls a job until it has its answer. One that nobody waits for is cancelled, since the others queue behind it. */
export async function followJob<Reply extends { id: string; job: JobState }>(
  first: Reply,
  read: (id: string) => Promise<Reply>,
  { signal, outlivesPage, onProgress }: Following,
): Promise<Reply> {
  const cancel = () => void cancelJob(first.id).catch(() => undefined);
  if (!outlivesPage) window.addEventListener("pagehide", cancel);
  try {
    let reply = first;
    while (reply.job.status !== "succeeded") {
      onProgress?.(reply.job);
      if (reply.job.error) throw new ApiError(reply.job.error.reason, reply.job.error.message);
      if (signal.aborted) cancel();
      signal.throwIfAborted();
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      reply = await read(first.id);
    }
    return reply;
  } finally {
    window.removeEventListener("pagehide", cancel);
  }
}
