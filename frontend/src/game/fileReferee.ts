/** Replays a game from a file by the rules, as `rollouts/referee.py` does, and says where it breaks them. */

import {
  type Action,
  distance,
  type Geometry,
  neighbour,
  readCell,
  readCells,
  readDirection,
} from "./geometry";
import type { EndReason } from "./types";
import { type Start, Walker } from "./walker";

const STARVING_LAPS = 4;

export type Flaw =
  | "too_large"
  | "not_json"
  | "no_meta"
  | "size"
  | "newer"
  | "convention"
  | "no_game"
  | "snake"
  | "dir"
  | "food"
  | "action"
  | "differs"
  | "contradicts"
  | "lengths"
  | "ended";

export class FlawedFile extends Error {
  constructor(
    readonly flaw: Flaw,
    readonly where: { step?: number; field?: string } = {},
  ) {
    super(flaw);
  }
}

/** A board as a file states it. */
export interface Stated {
  snake?: unknown;
  food?: unknown;
  dir?: unknown;
}

export interface Limits {
  maxSteps: number;
  starving: boolean;
}

function readStart(geometry: Geometry, stated: Stated): Start {
  const snake = readCells(geometry, stated.snake) ?? [];
  const joined = snake
    .slice(1)
    .every((cell, index) => distance(geometry, cell, snake[index] as number) === 1);
  if (snake.length < 2 || !joined || new Set(snake).size < snake.length)
    throw new FlawedFile("snake", { step: 0 });
  const direction = readDirection(geometry, stated.dir);
  if (!direction || neighbour(geometry, snake[1] as number, direction) !== snake[0])
    throw new FlawedFile("dir", { step: 0 });
  return { snake, direction, foods: [] };
}

export class FileReferee {
  readonly start: Start;
  readonly actions: Action[] = [];
  ending: EndReason | null = null;
  private readonly walker: Walker;

  constructor(
    private readonly geometry: Geometry,
    private readonly limits: Limits,
    first: Stated,
    steps: number,
  ) {
    this.start = readStart(geometry, first);
    this.walker = new Walker(geometry, this.start, steps);
  }

  /** Takes the food only if one is due. */
  serve(food: unknown): void {
    const { board } = this.walker;
    if (board.food !== null || this.ending === "win") return;
    const cell = readCell(this.geometry, food);
    if (cell === null || board.body.includes(cell)) throw this.flaw("food");
    this.start.foods.push(cell);
  }

  check(stated: Stated): void {
    if (this.ending) throw this.flaw("ended");
    const { geometry } = this;
    const { body, food, direction } = this.walker.board;
    const agrees = {
      snake: readCells(geometry, stated.snake)?.reverse().join() === body.join(),
      food: readCell(geometry, stated.food) === food,
      dir: readDirection(geometry, stated.dir) === direction,
    };
    const [field] = Object.entries(agrees).find(([, same]) => !same) ?? [];
    if (field) throw this.flaw("differs", field);
  }

  move(action: Action | undefined): void {
    if (this.ending) throw this.flaw("ended");
    if (!action) throw this.flaw("action");
    const facts = this.walker.step(action);
    if (!facts) throw this.flaw("food");
    this.actions.push(action);
    const { starving, maxSteps } = this.limits;
    if (facts.ending) this.ending = facts.ending;
    else if (starving && facts.hunger >= STARVING_LAPS * this.geometry.size ** 2) this.ending = "starved";
    else if (this.actions.length >= maxSteps) this.ending = "step_cap";
  }

  private flaw(flaw: Flaw, field?: string): FlawedFile {
    return new FlawedFile(flaw, { step: this.actions.length, field });
  }
}
