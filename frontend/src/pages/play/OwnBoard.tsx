import { type MouseEvent, type PointerEvent, useMemo, useRef } from "react";
import type { Thought } from "@/components/insight/thoughts";
import { BoardView, type View } from "@/components/player/BoardView";
import { AXIS_ROOM } from "@/components/player/drawing/layout";
import { type Action, type Direction, type Geometry, readCell, readGeometry, turned } from "@/game/geometry";
import type { Replay } from "@/game/types";
import { REPEATABLE } from "@/lib/secondPress";
import { lastStretch } from "./games";
import type { Table } from "./useTable";

export const VIEW: View = { zoom: 1, labels: "none" };
const SWIPE_PX = 24;

/** The position as a replay of no moves, which is what the one painter draws. */
export function useStill({ game, position }: Table): Replay {
  const geometry = useMemo(() => readGeometry({ size: game.size }), [game.size]);
  const lastAction = lastStretch(game).actions.at(-1) as Action;
  return useMemo(() => {
    const { snake, food, direction, ending } = position;
    // The painter crosses the edge that the head faces.
    const facing = ending === "wall" || ending === "body" ? turned(direction, lastAction) : direction;
    const boards = [{ body: Uint16Array.from(snake).reverse(), food, direction: facing }];
    return { geometry, boards, moves: [], meals: [], totalSteps: 0, complete: true, endReason: ending };
  }, [geometry, position, lastAction]);
}

function cellPressed({ currentTarget, clientX, clientY }: MouseEvent, geometry: Geometry): number | null {
  const box = currentTarget.querySelector("canvas")?.getBoundingClientRect();
  if (!box) return null;
  const cell = (box.width - 2 * AXIS_ROOM) / geometry.size;
  const place = [clientX - box.left, clientY - box.top].map((px) => Math.floor((px - AXIS_ROOM) / cell));
  return readCell(geometry, place);
}

/** A finger may stay down and draw several turns. One stroke in one direction counts once. */
function useSwipes(onSwipe: (towards: Direction) => void) {
  const stroke = useRef<{ x: number; y: number; towards?: Direction }>(null);
  const onPointerDown = ({ clientX: x, clientY: y }: PointerEvent) => void (stroke.current = { x, y });
  const onPointerMove = ({ clientX: x, clientY: y, buttons }: PointerEvent) => {
    const from = stroke.current;
    if (!from || !buttons || Math.hypot(x - from.x, y - from.y) < SWIPE_PX) return;
    const [right, down] = [x - from.x, y - from.y];
    const towards = Math.abs(right) > Math.abs(down) ? (right > 0 ? "R" : "L") : down > 0 ? "D" : "U";
    stroke.current = { x, y, towards };
    if (towards !== from.towards) onSwipe(towards);
  };
  const end = () => void (stroke.current = null);
  return { onPointerDown, onPointerMove, onPointerUp: end, onPointerLeave: end };
}

/**
 * Even with `touch-action: none`, Chromium takes a quick swipe for a fling, and spends the next tap on stopping it.
 * React's own touch handlers are passive, so they cannot prevent that.
 */
function preventFlings(board: HTMLElement | null) {
  const prevent = (event: TouchEvent) => event.preventDefault();
  board?.addEventListener("touchmove", prevent, { passive: false });
  return () => board?.removeEventListener("touchmove", prevent);
}

export function OwnBoard({
  table,
  still,
  thought,
}: {
  table: Table;
  still: Replay;
  thought: Thought | null;
}) {
  const { mode, steer, place } = table.steering;
  const swipes = useSwipes(steer);
  const onClick = (event: MouseEvent) => {
    const cell = cellPressed(event, still.geometry);
    if (cell !== null) place(cell);
  };
  return (
    <div
      className={`own-board ${mode}`}
      ref={preventFlings}
      {...REPEATABLE}
      {...(mode === "placing" ? { onClick } : swipes)}
    >
      <BoardView replay={still} step={0} view={VIEW} thought={thought} />
    </div>
  );
}
