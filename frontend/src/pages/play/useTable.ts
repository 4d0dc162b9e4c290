import { useEffect, useEffectEvent, useState, useSyncExternalStore } from "react";
import { useLocation } from "react-router";
import { readWhole } from "@/api/ranges";
import { positionFrom, type State } from "@/game/states";
import { useChoices } from "@/hooks/useChoices";
import { Desk } from "./desk";
import { newGame, type OwnGame, positionOf, stepsOf } from "./games";
import { useSteering } from "./useSteering";
import { useSteeringKeys } from "./useSteeringKeys";

/** Begins the game that a link asks for, once: a reload must go on with it, and not begin it again. */
function useArrival(desk: Desk): void {
  const { state, key } = useLocation();
  const { query, write } = useChoices();
  const arrive = useEffectEvent(() => {
    const start = (state as { start?: State } | null)?.start;
    const [size, seed] = (["size", "seed"] as const).map((name) => readWhole(name, query.get(name) ?? ""));
    const [current] = desk.read();
    if (!start && size === null && seed === null) return;
    if (start && positionFrom(start, 0)) desk.open(newGame(start.size, undefined, start));
    else if (seed !== null || size !== current.size || stepsOf(current) > 0 || current.stretches[0]?.start)
      desk.open(newGame(size ?? current.size, seed ?? undefined));
    write({ size: null, seed: null });
  });
  useEffect(() => arrive(), [key]);
}

/** All that the Play page's parts share. */
export function useTable() {
  const [desk] = useState(() => new Desk());
  const [game, ...aside] = useSyncExternalStore(desk.subscribe, desk.read);
  const steering = useSteering(desk);
  const open = (next: OwnGame) => {
    steering.pause();
    desk.open(next);
  };
  useArrival(desk);
  useSteeringKeys(steering, () => open(newGame(game.size)));
  return { desk, game, aside, position: positionOf(game), steering, open };
}

export type Table = ReturnType<typeof useTable>;
