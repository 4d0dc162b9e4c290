import { hashKey, keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import type { ShownGame } from "@/api/downloads";
import { fetchInsight, INSIGHT_WINDOW, type InsightRequest } from "@/api/insights";
import type { Geometry } from "@/game/geometry";
import { boardAt } from "@/game/replay";
import { bareRollout } from "@/game/toTrace";
import type { Board, Replay } from "@/game/types";
import { clamp } from "@/lib/numbers";
import { thoughtAt } from "./thoughts";

const KEPT_MS = 60_000;

/** One job at a time: a game that runs ahead of the worker skips questions instead of queueing them. */
function useAnswer(wanted: InsightRequest | null, step: number) {
  const [asked, setAsked] = useState(wanted);
  const [attentionShown, showAttention] = useState(true);
  const { data, error, isFetching, isPlaceholderData, refetch } = useQuery({
    queryKey: ["insight", asked],
    queryFn: asked ? ({ signal }) => fetchInsight(asked, signal) : skipToken,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: KEPT_MS,
  });
  const isCurrent = hashKey([asked]) === hashKey([wanted]);
  if (!isCurrent && !(wanted && isFetching)) setAsked(wanted);
  const thought = wanted && isCurrent && data && !isPlaceholderData ? thoughtAt(data, step) : null;
  return {
    thought: thought && !attentionShown ? { ...thought, attention: null } : thought,
    attention: wanted && data?.attention && !error ? { shown: attentionShown, show: showAttention } : null,
    // They are the whole game's, so the last answer's stay while the next is on its way.
    meals: wanted ? data?.meals : undefined,
    working: wanted !== null && isFetching,
    error: isCurrent ? error : null,
    retry: () => void refetch(),
  };
}

export type Answer = ReturnType<typeof useAnswer>;

/** `policy` is empty for the teacher alone, and null to ask nothing. A game with no name is sent along. */
export function useGameInsight(
  replay: Replay,
  step: number,
  policy: string | null,
  name?: ShownGame,
): Answer {
  const isSent = policy !== null && !name;
  const rollout = useMemo(() => (isSent ? bareRollout(replay) : undefined), [isSent, replay]);
  const goesOn = replay.endReason === "unfinished" && boardAt(replay, Infinity).food !== null;
  const position = clamp(step, 0, Math.max(0, replay.moves.length - (goesOn ? 0 : 1)));
  const offset = position - (position % INSIGHT_WINDOW);
  const request = { ...(name ?? { rollout }), policy: policy || undefined, offset };
  return useAnswer(policy === null ? null : request, step);
}

/** For one position of a game that is still being played. With no board or no policy, it asks nothing. */
export function usePositionInsight(geometry: Geometry, board: Board | null, policy: string | null): Answer {
  const course = { moves: [], meals: [], totalSteps: 0, complete: false, endReason: null };
  const rollout = board?.food != null && bareRollout({ ...course, geometry, boards: [board] });
  const answer = useAnswer(rollout && policy !== null ? { rollout, policy: policy || undefined } : null, 0);
  return { ...answer, meals: undefined };
}
