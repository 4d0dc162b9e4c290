import { useEffect, useEffectEvent, useRef, useState } from "react";
import { nextCell, opposite, type Position } from "@/game/engine";
import { type Action, ACTIONS, type Direction, turned } from "@/game/geometry";
import { recall, remember } from "@/lib/storage";
import type { Desk } from "./desk";
import { moved, positionOf, undone, withFood } from "./games";

/** Moves a second. At 0, each key press is one move. */
export const PACES = ["0", "3", "5", "8", "12"] as const;
type Pace = (typeof PACES)[number];
type Mode = "paused" | "running" | "placing";

const MOST_QUEUED = 3;

function positionOn(desk: Desk): Position {
  return positionOf(desk.read()[0]);
}

function move(desk: Desk, towards: Direction | undefined): void {
  const { direction } = positionOn(desk);
  const action: Action = ACTIONS.find((one) => turned(direction, one) === towards) ?? "S";
  desk.change((game) => moved(game, action));
}

/** The food hops over the snake. */
function nudgeFood(desk: Desk, towards: Direction): void {
  const { size, snake, food } = positionOn(desk);
  let cell = food;
  do cell = cell === null ? null : nextCell(size, cell, towards);
  while (cell !== null && snake.includes(cell));
  desk.change((game) => (cell === null ? game : withFood(game, cell)));
}

/** Nobody steers a game whose window has lost the keys, or whose keys have gone to a field, a menu or a dialog. */
function usePauseWhenAway(pause: () => void): void {
  const onAway = useEffectEvent(pause);
  useEffect(() => {
    const away = () => onAway();
    const focused = ({ target }: FocusEvent) =>
      target instanceof Element && target.closest('input, select, nav, [role="dialog"]') && onAway();
    const watch = new AbortController();
    window.addEventListener("blur", away, watch);
    document.addEventListener("visibilitychange", away, watch);
    document.addEventListener("focusin", focused, watch);
    return () => watch.abort();
  }, []);
}

/** Makes a move at each tick. Turns wait in a queue, so that two quick ones take a tick each. */
function useClock(desk: Desk, pace: Pace) {
  const [mode, setMode] = useState<Mode>("paused");
  const turns = useRef<Direction[]>([]);
  const enter = (next: Mode) => {
    if (next !== "running") turns.current = [];
    setMode(next);
  };
  const tick = useEffectEvent(() => {
    move(desk, turns.current.shift());
    if (positionOn(desk).ending) enter("paused");
  });
  useEffect(() => {
    if (mode !== "running") return;
    const timer = setInterval(() => tick(), 1000 / Number(pace));
    return () => clearInterval(timer);
  }, [mode, pace]);
  usePauseWhenAway(() => mode === "running" && enter("paused"));
  const turn = (towards: Direction) => {
    const heading = turns.current.at(-1) ?? positionOn(desk).direction;
    if (towards === opposite(heading)) return;
    if (pace === "0") return move(desk, towards);
    if (towards !== heading && turns.current.length < MOST_QUEUED) turns.current.push(towards);
    setMode("running");
  };
  return { mode, enter, turn };
}

/** What the keys, the buttons and a finger can do to the game on the board. */
export function useSteering(desk: Desk) {
  const [pace, setPace] = useState<Pace>(() => recall("pace", PACES) ?? "5");
  const { mode, enter, turn } = useClock(desk, pace);
  const isOver = () => positionOn(desk).ending !== null;
  const pause = () => enter("paused");
  return {
    mode,
    pace,
    pause,
    steer: (towards: Direction) =>
      isOver() || (mode === "placing" ? nudgeFood(desk, towards) : turn(towards)),
    toggle: () => enter(mode === "paused" && pace !== "0" && !isOver() ? "running" : "paused"),
    togglePlacing: () => enter(mode === "placing" || isOver() ? "paused" : "placing"),
    place(cell: number) {
      if (positionOn(desk).snake.includes(cell)) return;
      desk.change((game) => withFood(game, cell));
      pause();
    },
    undo() {
      pause();
      desk.change(undone);
    },
    choosePace(chosen: Pace) {
      if (chosen === "0") pause();
      remember("pace", chosen);
      setPace(chosen);
    },
  };
}

export type Steering = ReturnType<typeof useSteering>;
