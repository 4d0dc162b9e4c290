import { type Geometry, PLAYED_MOVES, readCell, readCells, readDirection } from "./geometry";
import type { Board, Course, Move } from "./types";
import { Walker } from "./walker";

type Fields = Record<string, unknown>;

function readBoard(geometry: Geometry, snake: unknown, food: unknown, dir: unknown): Board | null {
  const cells = readCells(geometry, snake);
  const direction = readDirection(geometry, dir);
  if (!cells || !direction) return null;
  return { body: Uint16Array.from(cells).reverse(), food: readCell(geometry, food), direction };
}

function readMove({ action: letter, reward, done }: Fields): Move | null {
  const action = PLAYED_MOVES.find((name) => name === letter);
  if (!action || typeof done !== "boolean") return null;
  return { action, done, reward: typeof reward === "number" ? reward : null, probabilities: null };
}

/** The board after a step: the file's own snapshot if it has one, and otherwise what the rules give. */
function boardAfter(geometry: Geometry, step: Fields, before: Board, move: Move): Board {
  const recorded = readBoard(geometry, step.snake_next, step.food_next, step.dir_next);
  if (recorded) return recorded;
  const snake = Array.from(before.body).reverse();
  const walker = new Walker(geometry, { snake, direction: before.direction, foods: [before.food ?? -1] }, 1);
  walker.step(move.action);
  return walker.board;
}

/** Reads written-out steps, up to the first that is absent or lacks a field. */
export function courseFromSteps(steps: readonly unknown[], geometry: Geometry, forfeited: boolean): Course {
  const course: Course = { boards: [], moves: [] };
  let last: Board | null = null;
  for (const [index, item] of steps.entries()) {
    const step = (item ?? {}) as Fields;
    const board = readBoard(geometry, step.snake, step.food, step.dir);
    const move = readMove(step);
    if (step.t !== index || !board || board.food === null || !move) break;
    course.boards.push(board);
    course.moves.push(move);
    last = move.done && forfeited ? board : boardAfter(geometry, step, board, move);
    if (move.done) break;
  }
  if (last) course.boards.push(last);
  return course;
}
