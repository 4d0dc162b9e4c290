import { useEffect, useEffectEvent } from "react";
import { nextMeal, previousMeal } from "@/game/replay";
import type { Replay } from "@/game/types";
import type { Playback } from "./usePlayback";

const LONG_STRIDE = 10;

/** Whether the focused element has its own use for a key. */
function belongsToTarget({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest('[role="dialog"], select, textarea, input:not([type="range"])')) return true;
  if (key.startsWith("Arrow") && target.closest("[data-pans]")) return true;
  return key === " " && target.closest("button") !== null;
}

function commandFor(event: KeyboardEvent, playback: Playback, replay: Replay): (() => void) | undefined {
  const stride = event.shiftKey ? LONG_STRIDE : 1;
  const commands: Record<string, () => void> = {
    " ": playback.toggle,
    arrowleft: () => playback.nudge(-stride),
    arrowright: () => playback.nudge(stride),
    home: () => playback.seek(0),
    end: () => playback.seek(playback.lastStep),
    n: () => playback.seek(nextMeal(replay, playback.step)),
    p: () => playback.seek(previousMeal(replay, playback.step)),
    r: playback.restart,
  };
  return commands[event.key.toLowerCase()];
}

export function usePlayerKeys(playback: Playback, replay: Replay): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || belongsToTarget(event)) return;
    const command = commandFor(event, playback, replay);
    if (!command) return;
    event.preventDefault();
    command();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}
