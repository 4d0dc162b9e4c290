import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import {
  type CurveChoice,
  type Experiment,
  fetchCurves,
  fetchExperiment,
  fetchExperiments,
  isLive,
} from "@/api/experiments";
import { POLL_MS, useBackend } from "./useBackend";
import { useRenewed } from "./useRenewed";
import { useToasts } from "./useToasts";

// Every page asks, for the banner. While nothing runs, only a command typed elsewhere can change the answer.
const IDLE_POLL_MS = 5 * POLL_MS;
// A report costs the server more with each trial, and the server shares its cores with the training.
const LEAST_RENEWAL_MS = 2 * POLL_MS;
const RENEWAL_MS_A_TRIAL = 25;

export function useExperiments() {
  const { down } = useBackend();
  return useQuery({
    queryKey: ["experiments"],
    queryFn: fetchExperiments,
    refetchInterval: ({ state }) => !down && (state.data?.some(isLive) ? POLL_MS : IDLE_POLL_MS),
  });
}

export function useListedExperiment(number: number | undefined) {
  return useExperiments().data?.find((item) => item.number === number);
}

/** Whether the experiment has left the list since this page saw it there. */
export function useIsRemoved(number: number | undefined): boolean {
  const isListed = useListedExperiment(number) !== undefined;
  const [seen, setSeen] = useState<number>();
  if (isListed && seen !== number) setSeen(number);
  return !isListed && seen !== undefined && seen === number;
}

/** Changes every few seconds while the experiment runs, and otherwise only when something is done to it. */
export function useExperimentMoment(number: number | undefined): string | undefined {
  const { isFetched, dataUpdatedAt } = useExperiments();
  const item = useListedExperiment(number);
  const isRemoved = useIsRemoved(number);
  // One that was never listed is asked for once, for the server to say why it is not there.
  if (!item) return isFetched && !isRemoved ? "unlisted" : undefined;
  if (!isLive(item)) return JSON.stringify(item);
  const pace = Math.max(LEAST_RENEWAL_MS, item.trial_count * RENEWAL_MS_A_TRIAL);
  return `${item.status} ${Math.floor(dataUpdatedAt / pace)}`;
}

export function useExperiment(number: number) {
  return useRenewed(["experiment", number], () => fetchExperiment(number), useExperimentMoment(number));
}

export function useCurves(number: number, choice: CurveChoice) {
  return useRenewed(
    ["curves", number, choice],
    () => fetchCurves(number, choice),
    useExperimentMoment(number),
  );
}

/** Shows the experiment as a command's answer has it, and says that the command went well. */
export function useChangedExperiment() {
  const client = useQueryClient();
  const { show } = useToasts();
  return async (changed: Experiment, title: string) => {
    const queryKey = ["experiment", changed.number];
    // A request that left before the command must not land after it.
    await client.cancelQueries({ queryKey });
    client.setQueryData(queryKey, changed);
    // A short run may end between two polls, and leave the list just as it was.
    void client
      .invalidateQueries({ queryKey: ["experiments"] })
      .then(() => client.invalidateQueries({ queryKey }));
    show({ tone: "success", title });
  };
}
