import { skipToken, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { fetchJob, generateRollouts } from "@/api/checkpoints";
import { UNREACHABLE, ApiError } from "@/api/client";
import type { Job, PhaseAddress } from "@/api/types";
import { useMessages } from "@/i18n/language";
import { useBackend } from "@/hooks/useBackend";
import { useToasts } from "@/hooks/useToasts";

const JOB_POLL_MS = 500;

function isOver(job: Job | undefined, error: Error | null): boolean {
  if (error instanceof ApiError && error.reason !== UNREACHABLE) return true;
  return job?.status === "succeeded" || job?.status === "failed";
}

function useJob(jobId: string | null) {
  const t = useMessages();
  const { down } = useBackend();
  const client = useQueryClient();
  const { show } = useToasts();
  const { data, error } = useQuery({
    queryKey: ["job", jobId],
    queryFn: jobId === null ? skipToken : () => fetchJob(jobId),
    refetchInterval: ({ state }) => (down || isOver(state.data, state.error) ? false : JOB_POLL_MS),
  });
  const celebrate = useEffectEvent(() => {
    void client.invalidateQueries({ queryKey: ["manual"] });
    void client.invalidateQueries({ queryKey: ["checkpoints"] });
    show({ tone: "success", title: t.checkpoints.generated });
  });
  const succeeded = data?.status === "succeeded";
  useEffect(() => {
    if (succeeded) celebrate();
  }, [succeeded]);
  const over = isOver(data, error);
  return {
    working: jobId !== null && !over,
    current: data,
    failure: over ? (data?.error ?? error) : null,
  };
}

/** Generates a checkpoint's manual rollouts. `activeJobId` is one already under way, as after a reload. */
export function useManualJob(address: PhaseAddress, checkpointId: string, activeJobId: string | null) {
  const [followed, setFollowed] = useState<string[]>([]);
  const follow = (jobId: string) => setFollowed((ids) => (ids.includes(jobId) ? ids : [...ids, jobId]));
  if (activeJobId && !followed.includes(activeJobId)) follow(activeJobId);
  const request = useMutation({
    mutationFn: () => generateRollouts(address, checkpointId),
    onSuccess: ({ job_id }) => follow(job_id),
  });
  const job = useJob(followed.at(-1) ?? null);
  const working = request.isPending || job.working;
  return {
    start: () => request.mutate(),
    working,
    current: job.working ? job.current : undefined,
    failure: working ? null : (request.error ?? job.failure),
  };
}

export type ManualJob = ReturnType<typeof useManualJob>;
