import { courseFromSteps } from "./fromSteps";
import { courseFromTrace } from "./fromTrace";
import { type Geometry, neighbour, readGeometry } from "./geometry";
import { type Board, type Course, END_REASONS, type EndReason, isForfeit, type Move } from "./types";
import type { Replay, RolloutDocument } from "./types";

export function headOf(board: Board): number {
  return board.body[board.body.length - 1] as number;
}

/** The ending that the last move shows, if any. */
export function visibleEnding(geometry: Geometry, boards: Board[]): EndReason | null {
  const [before, after] = boards.slice(-2) as [Board, Board];
  if (after.body.length === geometry.size ** 2) return "win";
  if (headOf(before) !== headOf(after)) return null;
  return neighbour(geometry, headOf(after), after.direction) === null ? "wall" : "body";
}

function mealsOf(boards: Board[]): number[] {
  const meals: number[] = [];
  boards.forEach((board, step) => {
    if (board.body.length > (boards[step - 1]?.body.length ?? Infinity)) meals.push(step);
  });
  return meals;
}

/** Written-out steps are never partial, so where a file has both forms, a gap in either ends the replay. */
function courseOf(document: RolloutDocument, geometry: Geometry): Course {
  const written = courseFromSteps(document.steps ?? [], geometry, isForfeit(document.summary.end_reason));
  if (!document.trace) return written;
  const traced = courseFromTrace(document, geometry);
  if (!document.steps?.length) return traced;
  return {
    boards: traced.boards.slice(0, written.boards.length),
    moves: traced.moves.slice(0, written.moves.length),
  };
}

/** Returns as much of the game as is sound, or null if not even its first board is. */
export function openReplay(document: RolloutDocument): Replay | null {
  const geometry = readGeometry(document.meta);
  const course = courseOf(document, geometry);
  if (course.boards.length === 0) return null;
  const totalSteps = document.summary.steps;
  const complete = course.moves.length > 0 && course.moves.length === totalSteps;
  const recorded = END_REASONS.find((reason) => reason === document.summary.end_reason);
  const unseen = document.summary.truncated ? "step_cap" : null;
  const endReason = complete ? (recorded ?? visibleEnding(geometry, course.boards) ?? unseen) : null;
  return { ...course, geometry, totalSteps, complete, endReason, meals: mealsOf(course.boards) };
}

/** Steps past the end give the final board, so that games of different lengths can share a timeline. */
export function boardAt(replay: Replay, step: number): Board {
  return replay.boards[Math.min(step, replay.moves.length)] as Board;
}

/** The move made from a step's board. The final board has none of its own, and keeps the last one. */
export function moveAt(replay: Replay, step: number): Move | null {
  return replay.moves[replay.complete ? Math.min(step, replay.moves.length - 1) : step] ?? null;
}

export function endingAt(replay: Replay, step: number): EndReason | null {
  return step >= replay.moves.length ? replay.endReason : null;
}

export function lastStepOf(replays: readonly Replay[]): number {
  return Math.max(...replays.map(({ moves }) => moves.length));
}

/** The next meal in any of the games on a timeline, or else its end. */
export function nextMeal(replays: readonly Replay[], step: number): number {
  const end = lastStepOf(replays);
  return Math.min(...replays.map(({ meals }) => meals.find((meal) => meal > step) ?? end));
}

export function previousMeal(replays: readonly Replay[], step: number): number {
  return Math.max(...replays.map(({ meals }) => meals.findLast((meal) => meal < step) ?? 0));
}
