import { useEffect, useEffectEvent, useState } from "react";
import { fetchRollout } from "@/api/rollouts";
import type { RolloutItem } from "@/api/types";
import type { Replay } from "@/game/types";
import { openGame } from "@/hooks/queries";

/** How long a game's final board stays before the next game begins. */
const LINGER_MS = 1500;

interface Shown {
  key: string;
  item: RolloutItem;
  replay: Replay;
}

function keyOf({ phase, rollout_id, created_at_ms }: RolloutItem): string {
  return `${phase}/${rollout_id}/${created_at_ms}`;
}

/** Holds one game at a time, and moves on to `newest` only when that game has been seen to its end. */
export function useShowcase(newest: RolloutItem | undefined, down = false) {
  const [shown, setShown] = useState<Shown | null>(null);
  const [over, setOver] = useState(false);
  const [attempted, setAttempted] = useState<string | null>(null);
  if (shown && shown.item.phase !== newest?.phase) {
    setShown(null);
    setAttempted(null);
  }
  // A game that an outage kept from arriving is asked for again afterwards.
  if (down && attempted !== null && attempted !== shown?.key) setAttempted(null);
  const idle = shown === null;
  const waiting = !down && newest !== undefined && keyOf(newest) !== attempted;
  const advance = useEffectEvent(async () => {
    if (!newest) return;
    setAttempted(keyOf(newest));
    // Training may have trimmed the game already; the next eval then gets its turn.
    const game = await fetchRollout(newest, true)
      .then(openGame)
      .catch(() => null);
    if (game?.replay) setShown({ key: keyOf(newest), item: newest, replay: game.replay });
  });
  useEffect(() => {
    if (!waiting || !(idle || over)) return;
    const timer = setTimeout(() => advance(), idle ? 0 : LINGER_MS);
    return () => clearTimeout(timer);
  }, [waiting, idle, over]);
  return { shown, setOver };
}
