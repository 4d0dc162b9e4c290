import type { Action, CoordinateMeta, Direction, Geometry } from "./geometry";

export const DEATHS = ["wall", "body", "starved"] as const;
/** The ways in which an outside agent ends its game by giving no move. */
export const FAULTS = ["raised", "bad_move", "printed", "too_slow"] as const;
export const END_REASONS = ["win", ...DEATHS, "step_cap", ...FAULTS, "unfinished"] as const;
export type EndReason = (typeof END_REASONS)[number];

export function isDeath(ending: unknown): boolean {
  return DEATHS.some((death) => death === ending);
}

/** Such a game has a last step in which the snake stays put. */
export function isForfeit(ending: unknown): boolean {
  return FAULTS.some((fault) => fault === ending);
}

export interface Rewards {
  hunger_budget: number;
  hunger_grace_steps: number;
  terminal_incomplete_beta: number;
  completion_bonus: number;
  distance_shaping: number;
  food_reward?: number;
  death_reward?: number;
}

/** What the player reads of a rollout. People can edit these files, so the game itself is untrusted. */
export interface RolloutDocument {
  meta: CoordinateMeta & { max_steps?: number; rewards?: Rewards };
  summary: { steps: number; end_reason?: string; truncated?: boolean };
  steps?: readonly unknown[];
  trace?: unknown;
}

/** The board before a move. Cells are row-major numbers, and the body runs from the tail to the head. */
export interface Board {
  body: Uint16Array;
  food: number | null;
  direction: Direction;
}

export interface Move {
  action: Action;
  reward: number | null;
  done: boolean;
  /** For left, straight and right; a teacher has none. */
  probabilities: readonly number[] | null;
}

/** The part of a game that could be read: one more board than moves, unless there is no board at all. */
export interface Course {
  boards: Board[];
  moves: Move[];
}

export interface Replay extends Course {
  geometry: Geometry;
  /** The game's true length, which `moves` falls short of when the file is incomplete. */
  totalSteps: number;
  complete: boolean;
  endReason: EndReason | null;
  /** The steps whose board is the first after a meal, ascending. */
  meals: number[];
}
