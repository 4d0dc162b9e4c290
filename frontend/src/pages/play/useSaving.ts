import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useSearchParams } from "react-router";
import { addDemo } from "@/api/demos";
import { useDemoSets } from "@/hooks/useDemos";
import { useToasts } from "@/hooks/useToasts";
import { usePlayMessages } from "@/i18n/play";
import { recallText, remember } from "@/lib/storage";
import type { Desk } from "./desk";
import { type OwnGame, unsavedRollout, withSaved } from "./games";
import type { Table } from "./useTable";

/** A stretch counts as saved only once the server has it, so a failure leaves the rest as they were. */
async function saveGames(desk: Desk, games: readonly OwnGame[], name: string): Promise<number> {
  let count = 0;
  for (const game of games) {
    for (const [index, stretch] of game.stretches.entries()) {
      if (stretch.saved === stretch.actions.length) continue;
      await addDemo(name, unsavedRollout(game, stretch));
      desk.change((now) => withSaved(now, index, stretch), game.id);
      count += 1;
    }
  }
  return count;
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
    onSuccess: (count) => {
      remember("set", name);
      show({ tone: "success", title: t.done(count, name) });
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
