import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useSearchParams } from "react-router";
import { addDemo } from "@/api/demos";
import { useDemoSets } from "@/hooks/useDemos";
import { useToasts } from "@/hooks/useToasts";
import { usePlayMessages } from "@/i18n/play";
import { recallText, remember } from "@/lib/storage";
import type { Desk } from "./desk";
import { type OwnGame, savedSteps, unsavedRollout, withSent } from "./games";
import type { Table } from "./useTable";

/** A stretch counts as saved only once the server has it, so a failure leaves the rest as they were. */
async function saveGames(desk: Desk, games: readonly OwnGame[], name: string) {
  const counts = { added: 0, known: 0 };
  for (const game of games) {
    for (const stretch of game.stretches) {
      if (savedSteps(game, stretch) === stretch.actions.length) continue;
      const { is_new } = await addDemo(name, unsavedRollout(game, stretch));
      desk.change((now) => withSent(now, stretch), game.id);
      counts[is_new ? "added" : "known"] += 1;
    }
  }
  return counts;
}

export function useSaving({ desk, game, steering }: Table) {
  const t = usePlayMessages().save;
  const [client, { show }, [query]] = [useQueryClient(), useToasts(), useSearchParams()];
  const [typed, setTyped] = useState(() => query.get("set") ?? recallText("set") ?? "");
  const name = typed.trim().replace(/\s+/g, " ");
  const sets = useDemoSets().data ?? [];
  const set = sets.find((one) => one.name.toLowerCase() === name.toLowerCase());
  const { mutate, isPending, error, reset } = useMutation({
    mutationFn: (games: readonly OwnGame[]) => saveGames(desk, games, name),
    onMutate: steering.pause,
    onSuccess: ({ added, known }) => {
      remember("set", name);
      const detail = added && known ? t.someKnown(known) : undefined;
      show({ tone: "success", title: added ? t.done(added, name) : t.allKnown(known, name), detail });
    },
    onSettled: () => void client.invalidateQueries({ queryKey: ["demo-sets"] }),
  });
  const type = (text: string) => {
    if (error) reset();
    setTyped(text);
  };
  const misfit = set && set.size !== game.size ? t.otherSize : undefined;
  const fitting = sets.filter(({ size }) => size === game.size);
  const refusal = name ? misfit : t.unnamed;
  return { typed, type, set, fitting, misfit, refusal, save: mutate, busy: isPending, error };
}

export type Saving = ReturnType<typeof useSaving>;
