import { useEffect, useMemo, useReducer } from "react";
import { clamp } from "@/lib/numbers";

export const STEPS_PER_SECOND = 10;
export const SPEEDS = [0.25, 0.5, 1, 2, 4, 16, 64, 256] as const;

// A hidden tab gets no frames, and must not leap ahead when it is shown again.
const LONGEST_FRAME_MS = 500;

const BRISK_GAME_S = 90;

/** The slowest of the speeds, from 1x up, at which a game is soon over. */
export function briskSpeed(steps: number): number {
  const needed = Math.max(1, steps / BRISK_GAME_S / STEPS_PER_SECOND);
  return SPEEDS.find((speed) => speed >= needed) ?? Math.max(...SPEEDS);
}

interface State {
  step: number;
  playing: boolean;
  speed: number;
}

export interface PlaybackControls {
  toggle: () => void;
  restart: () => void;
  /** Goes to a step and keeps playing, or stays paused. */
  seek: (step: number) => void;
  pauseAt: (step: number) => void;
  /** Pauses, and moves by some steps. */
  nudge: (steps: number) => void;
  setSpeed: (speed: number) => void;
}

export interface Playback extends State, PlaybackControls {
  lastStep: number;
}

type Change = (state: State) => Partial<State>;

function settled(state: State, lastStep: number): State {
  const step = clamp(state.step, 0, lastStep);
  return { ...state, step, playing: state.playing && step < lastStep };
}

/** Calls `advance` with the whole steps that have come due, until the returned function is called. */
function runClock(stepsPerSecond: number, frameMs: number, advance: (steps: number) => void): () => void {
  let previous = performance.now();
  let due = 0;
  let frame = requestAnimationFrame(function tick() {
    frame = requestAnimationFrame(tick);
    const now = performance.now();
    if (now - previous < frameMs) return;
    due += (Math.min(now - previous, LONGEST_FRAME_MS) * stepsPerSecond) / 1000;
    previous = now;
    if (due >= 1) advance(Math.floor(due));
    due %= 1;
  });
  return () => cancelAnimationFrame(frame);
}

function controlsOver(change: (change: Change) => void, lastStep: number): PlaybackControls {
  return {
    toggle: () => change(({ step, playing }) => ({ playing: !playing, step: step < lastStep ? step : 0 })),
    restart: () => change(() => ({ step: 0, playing: true })),
    seek: (step) => change(() => ({ step })),
    pauseAt: (step) => change(() => ({ step, playing: false })),
    nudge: (steps) => change(({ step }) => ({ step: step + steps, playing: false })),
    setSpeed: (speed) => change(() => ({ speed })),
  };
}

/** A position on a timeline of steps. It knows nothing of games, so one can drive several boards. */
export function usePlayback(lastStep: number, initial: Partial<State> = {}, frameMs = 0): Playback {
  const [state, change] = useReducer(
    (current: State, next: Change) => settled({ ...current, ...next(current) }, lastStep),
    settled({ step: 0, playing: false, speed: 1, ...initial }, lastStep),
  );
  useEffect(() => {
    if (!state.playing) return;
    const advance = (steps: number) => change(({ step, playing }) => (playing ? { step: step + steps } : {}));
    return runClock(STEPS_PER_SECOND * state.speed, frameMs, advance);
  }, [state.playing, state.speed, frameMs]);
  const controls = useMemo(() => controlsOver(change, lastStep), [lastStep]);
  return { ...settled(state, lastStep), ...controls, lastStep };
}
