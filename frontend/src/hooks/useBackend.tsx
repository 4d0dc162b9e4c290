import { useQuery, useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { createContext, type ReactNode, useEffect, useState } from "react";
import { fetchStages } from "@/api/stages";
import type { Stage } from "@/api/types";
import { useProvided } from "@/lib/context";

export const POLL_MS = 1000;
const FAILURES_ALLOWED = 2;
const SILENCE_MS = 4000;

interface Backend {
  /** Three polls in a row have failed. Nothing is polled until a retry succeeds. */
  down: boolean;
  /** A poll is overdue. A busy machine may yet answer it, so polling goes on. */
  silent: boolean;
  stages: UseQueryResult<Stage[]>;
}

const BackendContext = createContext<Backend | null>(null);

/** Polls the stage list on every page: it feeds the training banner, and is the console's pulse. */
export function BackendProvider({ children }: { children: ReactNode }) {
  const client = useQueryClient();
  const [failures, setFailures] = useState(0);
  const [silent, setSilent] = useState(false);
  const down = failures > FAILURES_ALLOWED;
  const poll = () => {
    const overdue = setTimeout(() => setSilent(true), SILENCE_MS);
    const request = fetchStages().finally(() => clearTimeout(overdue));
    request.then(
      () => {
        setFailures(0);
        setSilent(false);
      },
      () => setFailures((count) => count + 1),
    );
    return request;
  };
  const stages = useQuery({ queryKey: ["stages"], queryFn: poll, refetchInterval: down ? false : POLL_MS });
  const healthy = failures === 0;
  useEffect(() => {
    if (healthy)
      void client.refetchQueries({ type: "active", predicate: ({ state }) => state.status === "error" });
  }, [healthy, client]);
  return <BackendContext value={{ down, silent, stages }}>{children}</BackendContext>;
}

export function useBackend(): Backend {
  return useProvided(BackendContext);
}
