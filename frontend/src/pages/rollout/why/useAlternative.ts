import { useEffect, useEffectEvent } from "react";
import type { Pair } from "@/components/player/Player";
import type { Playback } from "@/hooks/usePlayback";
import { useLoopMessages } from "@/i18n/evolve";
import { useMessages } from "@/i18n/language";
import { formatCount } from "@/lib/format";
import type { Why } from "./useExplanation";

const RUN_UP_STEPS = 6;

/** What an answer adds to the player. When one arrives, the playback rests at the decisive step. */
export function useAlternative({ explanation, alternative }: Why, playback: Playback) {
  const t = useLoopMessages().why;
  const names = useMessages().player.actions;
  const move = explanation?.decisive;
  const rest = (step: number) => {
    playback.nudge(0);
    playback.seek(step);
  };
  const arrive = useEffectEvent(rest);
  useEffect(() => {
    if (move) arrive(move.step);
  }, [move]);
  if (!move || !alternative) return { watch: () => undefined };
  const pair: Pair = {
    other: alternative,
    names: [t.played(names[move.action]), t.instead(names[move.alternative])],
  };
  const watch = () => {
    rest(move.step - RUN_UP_STEPS);
    playback.toggle();
  };
  return { pair, marks: [{ step: move.step, label: t.decisive(formatCount(move.step)) }], watch };
}
