import { useEffect, useEffectEvent } from "react";
import { nextMeal, previousMeal } from "@/game/replay";
import type { Replay } from "@/game/types";
import type { Playback } from "./usePlayback";

const LONG_STRIDE = 10;

/** By what they do. The key guide is drawn from this, so it cannot lack one. */
export const PLAYER_KEYS = {
  toggle: [" "],
  replay: ["R"],
  step: ["ArrowLeft", "ArrowRight"],
  food: ["P", "N"],
  ends: ["Home", "End"],
} as const;

type Key = (typeof PLAYER_KEYS)[keyof typeof PLAYER_KEYS][number];

/** Whether the focused element has its own use for a key. */
function belongsToTarget({ target, key, defaultPrevented }: KeyboardEvent): boolean {
  if (defaultPrevented) return true;
  if (!(target instanceof Element)) return false;
  if (target.closest('[role="dialog"], [data-menu-open], select, textarea, input:not([type="range"])'))
    return true;
  if (key.startsWith("Arrow") && target.closest("[data-pans]")) return true;
  return key === " " && target.closest("button, summary") !== null;
}

/** A click leaves the keys with the player. Only a control that was reached with Tab takes them. */
function keepKeys(event: MouseEvent): void {
  if (!(event.target as Element).closest('button, input[type="radio"], [data-pans]')) return;
  event.preventDefault();
  (document.activeElement as HTMLElement | null)?.blur();
}

function commandFor({ key, shiftKey }: KeyboardEvent, playback: Playback, replays: readonly Replay[]) {
  const stride = shiftKey ? LONG_STRIDE : 1;
  const commands: Record<Key, () => void> = {
    " ": playback.toggle,
    R: playback.restart,
    ArrowLeft: () => playback.nudge(-stride),
    ArrowRight: () => playback.nudge(stride),
    P: () => playback.pauseAt(previousMeal(replays, playback.step)),
    N: () => playback.pauseAt(nextMeal(replays, playback.step)),
    Home: () => playback.seek(0),
    End: () => playback.seek(playback.lastStep),
  };
  return commands[(key.length === 1 ? key.toUpperCase() : key) as Key] as (() => void) | undefined;
}

/** Gives the page the keys that no control has a use for. */
export function usePageKeys(commandOf: (event: KeyboardEvent) => (() => unknown) | undefined): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || belongsToTarget(event)) return;
    const command = commandOf(event);
    if (!command) return;
    event.preventDefault();
    command();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    window.addEventListener("keydown", listener);
    window.addEventListener("mousedown", keepKeys);
    return () => {
      window.removeEventListener("keydown", listener);
      window.removeEventListener("mousedown", keepKeys);
    };
  }, []);
}

export function usePlayerKeys(playback: Playback, replays: readonly Replay[]): void {
  usePageKeys((event) => commandFor(event, playback, replays));
}
