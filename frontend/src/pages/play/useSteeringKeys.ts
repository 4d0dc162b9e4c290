import type { Direction } from "@/game/geometry";
import { usePageKeys } from "@/hooks/usePlayerKeys";
import type { Steering } from "./useSteering";

/** By the keys' places, so that WASD is the same four on any layout. */
const DIRECTION_KEYS: Record<string, Direction> = {
  ...{ ArrowUp: "U", ArrowRight: "R", ArrowDown: "D", ArrowLeft: "L" },
  ...{ KeyW: "U", KeyD: "R", KeyS: "D", KeyA: "L" },
};

function commandFor({ code, key, repeat }: KeyboardEvent, steering: Steering, restart: () => void) {
  const { mode, pace, steer, undo, toggle, togglePlacing, pause } = steering;
  const towards = DIRECTION_KEYS[code] ?? DIRECTION_KEYS[key];
  // A key that is still held must not end a pause, or begin the next game.
  if (towards) return () => (repeat && mode === "paused" && pace !== "0") || steer(towards);
  const commands: Record<string, () => void> = {
    z: undo,
    " ": toggle,
    f: togglePlacing,
    n: restart,
    escape: pause,
  };
  const command = commands[key.toLowerCase()];
  return command && repeat && command !== undo ? () => undefined : command;
}

export function useSteeringKeys(steering: Steering, restart: () => void): void {
  usePageKeys((event) => commandFor(event, steering, restart));
}
