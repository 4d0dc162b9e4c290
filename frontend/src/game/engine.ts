/** The twin of `rollouts/game/engine.py`, held to it by seeded games that Python wrote. */

import { type Action, type Direction, DIRECTIONS, neighbour, readGeometry, turned } from "./geometry";
import type { EndReason } from "./types";

export const STARVING_LAPS = 4;

export interface Position {
  size: number;
  /** Row-major cells, from the head to the tail. */
  snake: readonly number[];
  direction: Direction;
  /** Null once the board is full. */
  food: number | null;
  /** The state of the game's own generator. */
  random: bigint;
  steps: number;
  /** Steps since the last food. */
  hunger: number;
  ending: EndReason | null;
}

export const UNPLAYED = { steps: 0, hunger: 0, ending: null } as const;

export function stepCap(size: number): number {
  return Math.max(2048, Math.floor(size ** 4 / 5));
}

export function opposite(direction: Direction): Direction {
  return turned(turned(direction, "R"), "R");
}

export function nextCell(size: number, cell: number, direction: Direction): number | null {
  return neighbour(readGeometry({ size }), cell, direction);
}

/** SplitMix64, so that a seed means the same here as on the server. */
class Generator {
  constructor(public state: bigint) {}

  below(bound: number): number {
    this.state = BigInt.asUintN(64, this.state + 0x9e3779b97f4a7c15n);
    let mixed = this.state;
    mixed = BigInt.asUintN(64, (mixed ^ (mixed >> 30n)) * 0xbf58476d1ce4e5b9n);
    mixed = BigInt.asUintN(64, (mixed ^ (mixed >> 27n)) * 0x94d049bb133111ebn);
    mixed ^= mixed >> 31n;
    return Number((mixed >> 1n) % BigInt(bound));
  }
}

function placeFood(size: number, snake: readonly number[], random: bigint) {
  const [taken, generator] = [new Set(snake), new Generator(random)];
  const free = [...Array(size ** 2).keys()].filter((cell) => !taken.has(cell));
  const food = free.length > 0 ? (free[generator.below(free.length)] as number) : null;
  return { food, random: generator.state };
}

/** Places a snake of length 2 at random, facing a free cell. */
export function startGame(size: number, seed: number): Position {
  const generator = new Generator(BigInt(seed));
  for (;;) {
    const head = generator.below(size ** 2);
    const direction = DIRECTIONS[generator.below(4)] as Direction;
    const tail = nextCell(size, head, opposite(direction));
    if (tail === null || nextCell(size, head, direction) === null) continue;
    const snake = [head, tail];
    return { size, snake, direction, ...placeFood(size, snake, generator.state), ...UNPLAYED };
  }
}

function endingAfterMove({ size, snake, hunger, steps }: Position): EndReason | null {
  if (snake.length === size ** 2) return "win";
  if (hunger >= STARVING_LAPS * size ** 2) return "starved";
  return steps >= stepCap(size) ? "step_cap" : null;
}

/** A collision leaves the snake as it was, and a game that has ended stays as it is. */
export function stepGame(before: Position, action: Action): Position {
  if (before.ending) return before;
  const { size, food, random } = before;
  const direction = turned(before.direction, action);
  const target = nextCell(size, before.snake[0] as number, direction);
  const counted = { ...before, steps: before.steps + 1, hunger: before.hunger + 1 };
  if (target === null) return { ...counted, ending: "wall" };
  // The head may take the cell that the tail is leaving.
  const body = target === food ? before.snake : before.snake.slice(0, -1);
  if (body.includes(target) || action === "B") return { ...counted, ending: "body" };
  const snake = [target, ...body];
  const meal = target === food && { hunger: 0, ...placeFood(size, snake, random) };
  const after = { ...counted, snake, direction, ...meal };
  return { ...after, ending: endingAfterMove(after) };
}
