import { useEffect, useEffectEvent } from "react";
import { useLocation, useSearchParams } from "react-router";
import { parseWhole } from "@/lib/numbers";
import { useReducedMotion } from "./useMediaQuery";
import { type Playback, usePlayback } from "./usePlayback";

// Browsers limit how often an address may be rewritten, and a drag would exceed that.
const SETTLE_MS = 200;

/** What else a step needs in its address, to show the same board again. */
interface StepContext {
  /** The game's time, since another game may take its id. */
  created_at_ms?: number;
  /** The job that added a second game to the timeline: the step may lie past the first game's end. */
  why?: string | null;
}

/** The address changes before the page does. A write in between would bring the old page back. */
function isLeaving(shownKey: string): boolean {
  const entry = window.history.state as { key?: string } | null;
  return entry !== null && (entry.key ?? "default") !== shownKey;
}

/** A playback that opens at the address's `step`, and writes its own there whenever it rests. */
export function useLinkedPlayback(
  lastStep: number,
  speed = 1,
  { created_at_ms, why }: StepContext = {},
): Playback {
  const [query, setQuery] = useSearchParams();
  const { key } = useLocation();
  const linked = parseWhole(query.get("step"));
  const still = useReducedMotion();
  const playback = usePlayback(lastStep, { step: linked ?? 0, playing: linked === null && !still, speed });
  const resting = playback.playing ? null : playback.step;
  const write = useEffectEvent((timer: number) => {
    if (isLeaving(key)) return;
    clearInterval(timer);
    const next = new URLSearchParams(query);
    for (const [name, value] of Object.entries({ created_at_ms, step: resting, why })) {
      if (value == null) next.delete(name);
      else next.set(name, String(value));
    }
    if (String(next) !== String(query)) setQuery(next, { replace: true, preventScrollReset: true });
  });
  useEffect(() => {
    const timer: number = window.setInterval(() => write(timer), SETTLE_MS);
    return () => clearInterval(timer);
  }, [created_at_ms, resting, why]);
  return playback;
}
