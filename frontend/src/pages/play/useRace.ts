import { skipToken, useQuery } from "@tanstack/react-query";
import { startPolicyGame } from "@/api/play";
import { useChoices } from "@/hooks/useChoices";
import { usePolicyGame } from "@/hooks/usePolicyGames";
import { lastStretch } from "./games";
import type { Table } from "./useTable";

/** A policy's game from the start of the person's stretch, on the same seed. It is played whole, and then shown in step. */
export function useRace({ game, steering }: Table) {
  const { query, write } = useChoices();
  const policy = query.get("race") || null;
  const { start: state, actions } = lastStretch(game);
  const request = policy &&
    steering.mode !== "placing" && { policy, size: game.size, seed: game.seed, state };
  const asked = useQuery({
    queryKey: ["race", request],
    queryFn: request ? () => startPolicyGame(request) : skipToken,
    staleTime: Infinity,
  });
  const { game: rival, job, failure } = usePolicyGame(asked.data?.id);
  return {
    policy,
    id: asked.data?.id,
    job,
    replay: rival?.replay,
    step: actions.length,
    failure: asked.error ?? failure,
    retry: () => void asked.refetch(),
    choose: (name: string | null) => write({ race: name }),
  };
}

export type Race = ReturnType<typeof useRace>;
