import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useSearchParams } from "react-router";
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
  const screenRef = useRef<HTMLElement>(null);
  const [query] = useSearchParams();
  // An answer that came with the address leaves the step to the address, if that has one.
  const [linked] = useState(query.has("step") ? move : undefined);
  const arrive = useEffectEvent(playback.pauseAt);
  useEffect(() => {
    if (move && move !== linked) arrive(move.step);
  }, [move, linked]);
  if (!move || !alternative) return { watch: () => undefined };
  const pair: Pair = {
    other: alternative,
    names: [t.played(names[move.action]), t.instead(names[move.alternative])],
  };
  const watch = () => {
    playback.pauseAt(move.step - RUN_UP_STEPS);
    playback.toggle();
    screenRef.current?.scrollIntoView({ block: "nearest" });
  };
  return { pair, marks: [{ step: move.step, label: t.decisive(formatCount(move.step)) }], screenRef, watch };
}
