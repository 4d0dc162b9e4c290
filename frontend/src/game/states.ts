/** A position as the server takes it, and as one page hands it to another. */

import ranges from "@/lib/ranges.json";
import { nextCell, type Position, UNPLAYED } from "./engine";
import { type Direction, DIRECTIONS, mirrored, type Point, pointOf } from "./geometry";
import { readCell, readCells, readGeometry } from "./geometry";
import type { Board, Replay } from "./types";

const [LEAST_SIZE, MOST_SIZE] = ranges.size as [number, number];

export interface State {
  size: number;
  /** From the head to the tail. */
  snake: Point[];
  food: Point;
  dir: Direction;
}

export function isSize(size: unknown): size is number {
  return Number.isInteger(size) && Number(size) >= LEAST_SIZE && Number(size) <= MOST_SIZE;
}

function directionBetween(size: number, from: number, to: number): Direction | undefined {
  return DIRECTIONS.find((direction) => nextCell(size, from, direction) === to);
}

/** Null unless a game can go on from `state`, which may come from an edited file. The seed decides the foods to come. */
export function positionFrom(state: unknown, seed: number): Position | null {
  const { size, ...given } = (state ?? {}) as Partial<State>;
  if (!isSize(size)) return null;
  const geometry = readGeometry({ size });
  const [snake, food] = [readCells(geometry, given.snake), readCell(geometry, given.food)];
  if (!snake || food === null || new Set([...snake, food]).size <= snake.length) return null;
  const links = snake.slice(1).map((cell, index) => directionBetween(size, cell, snake[index] as number));
  const [direction] = links;
  if (!direction || direction !== given.dir || links.includes(undefined)) return null;
  return { size, snake, direction, food, random: BigInt(seed), ...UNPLAYED };
}

/** Null once the board is full. */
export function stateOf({ size, snake, food, direction }: Position): State | null {
  const geometry = readGeometry({ size });
  const point = (cell: number) => pointOf(geometry, cell);
  return food === null ? null : { size, snake: snake.map(point), food: point(food), dir: direction };
}

/** The position at a step of a replay, as it lies on the screen. A game that is over gives the one before its last move. */
export function stateAt({ geometry, boards, moves, endReason }: Replay, step: number): State | null {
  const point = (cell: number) => mirrored(geometry, pointOf(geometry, cell));
  const isOver = endReason === "wall" || endReason === "body" || boards.at(-1)?.food === null;
  const { body, food, direction } = boards[
    Math.max(0, Math.min(step, moves.length - Number(isOver)))
  ] as Board;
  if (food === null) return null;
  const state = {
    size: geometry.size,
    snake: Array.from(body, point).reverse(),
    food: point(food),
    dir: direction,
  };
  return positionFrom(state, 0) && state;
}
