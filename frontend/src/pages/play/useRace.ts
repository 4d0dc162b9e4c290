import { watchLink } from "@/api/play";
import { useChoices } from "@/hooks/useChoices";
import { usePolicyGame } from "@/hooks/usePolicyGames";
import { lastStretch, stepsOf } from "./games";
import type { Table } from "./useTable";

/** A policy's game from where the person made their first move, on the same seed. It is played whole, and then shown in step. */
export function useRace({ game, steering }: Table) {
  const { query, write } = useChoices();
  const policy = query.get("race") || null;
  const step = stepsOf(game);
  const opening = game.stretches.find(({ actions }) => actions) ?? lastStretch(game);
  const isSettingUp = step === 0 && steering.mode === "placing";
  const request =
    policy && !isSettingUp ? { policy, size: game.size, seed: game.seed, state: opening.start } : null;
  const { id, game: rival, ...progress } = usePolicyGame(request);
  return {
    ...progress,
    policy,
    step,
    replay: rival?.replay,
    link: watchLink(query, id),
    hasOwnFood: opening !== lastStretch(game),
    choose: (name: string | null) => write({ race: name }),
  };
}

export type Race = ReturnType<typeof useRace>;
