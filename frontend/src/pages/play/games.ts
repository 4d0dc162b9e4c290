/** A person's game, as the least that replays it. Every change gives a new object. */

import { type Position, startGame, stepCap, stepGame } from "@/game/engine";
import { type Action, pointOf, readGeometry } from "@/game/geometry";
import { positionFrom, type State, stateOf } from "@/game/states";

/** Moves that one trace can hold. A food that is moved by hand begins another stretch. */
export interface Stretch {
  /** Without it, the stretch begins as the game's seed does. */
  start?: State;
  actions: string;
}

export interface OwnGame {
  id: string;
  size: number;
  seed: number;
  /** Never empty. */
  stretches: readonly Stretch[];
  /** The stretches as they were when they reached a set. An undo leaves them, since the set still has them. */
  sent: readonly Stretch[];
}

/** Spares each move a replay of all those before it. */
const ENDS = new WeakMap<Stretch, Position>();

export function randomSeed(): number {
  return Math.floor(Math.random() * 1_000_000);
}

export function newGame(size: number, seed = randomSeed(), start?: State): OwnGame {
  return {
    id: Math.random().toString(36).slice(2),
    size,
    seed,
    stretches: [{ start, actions: "" }],
    sent: [],
  };
}

export function lastStretch({ stretches }: OwnGame): Stretch {
  return stretches.at(-1) as Stretch;
}

function playedTo({ size, seed }: OwnGame, { start, actions }: Stretch, steps: number): Position {
  const first = start ? (positionFrom(start, seed) as Position) : startGame(size, seed);
  return ([...actions.slice(0, steps)] as Action[]).reduce(stepGame, first);
}

export function positionOf(game: OwnGame): Position {
  const stretch = lastStretch(game);
  const position = ENDS.get(stretch) ?? playedTo(game, stretch, Infinity);
  ENDS.set(stretch, position);
  return position;
}

export function stepsOf({ stretches }: OwnGame): number {
  return stretches.reduce((sum, { actions }) => sum + actions.length, 0);
}

/** How many of a stretch's first moves are in a set already. */
export function savedSteps({ sent }: OwnGame, { start, actions }: Stretch): number {
  let saved = 0;
  for (const line of sent.filter((line) => JSON.stringify(line.start) === JSON.stringify(start))) {
    let shared = 0;
    while (shared < actions.length && actions[shared] === line.actions[shared]) shared++;
    saved = Math.max(saved, shared);
  }
  return saved;
}

export function unsavedSteps(game: OwnGame): number {
  return game.stretches.reduce((sum, stretch) => sum - savedSteps(game, stretch), stepsOf(game));
}

function withLast(game: OwnGame, stretch: Stretch): OwnGame {
  return { ...game, stretches: game.stretches.with(-1, stretch) };
}

export function moved(game: OwnGame, action: Action): OwnGame {
  const [before, last] = [positionOf(game), lastStretch(game)];
  if (before.ending) return game;
  const stretch = { ...last, actions: last.actions + action };
  ENDS.set(stretch, stepGame(before, action));
  return withLast(game, stretch);
}

export function canUndo(game: OwnGame): boolean {
  return game.stretches.length > 1 || stepsOf(game) > 0;
}

/** Takes back the last move, or the moving of the food. */
export function undone(game: OwnGame): OwnGame {
  const last = lastStretch(game);
  if (!last.actions) return canUndo(game) ? { ...game, stretches: game.stretches.slice(0, -1) } : game;
  return withLast(game, { ...last, actions: last.actions.slice(0, -1) });
}

/** A cell of the snake is refused. Moving the food again and again is one thing to undo. */
export function withFood(game: OwnGame, food: number): OwnGame {
  const position = positionOf(game);
  if (position.ending || food === position.food || position.snake.includes(food)) return game;
  const stretch = { start: stateOf({ ...position, food }) as State, actions: "" };
  const isAgain = game.stretches.length > 1 && !lastStretch(game).actions;
  return isAgain ? withLast(game, stretch) : { ...game, stretches: [...game.stretches, stretch] };
}

/** A stretch's unsaved moves, as a game of their own. No move is saved twice, or a clone would be tested on what it learned. */
export function unsavedRollout(game: OwnGame, stretch: Stretch) {
  const { size, seed } = game;
  const saved = savedSteps(game, stretch);
  let position = playedTo(game, stretch, saved);
  const { snake, dir, food } = stateOf(position) as State;
  const [actions, foods] = [stretch.actions.slice(saved), [food]];
  for (const action of actions) {
    position = stepGame(position, action as Action);
    if (position.hunger === 0 && position.food !== null)
      foods.push(pointOf(readGeometry({ size }), position.food));
  }
  const meta = { size, seed, max_steps: stepCap(size), starving: true };
  return { meta, trace: { start: { snake, dir }, actions, foods } };
}

export function withSent(game: OwnGame, stretch: Stretch): OwnGame {
  return { ...game, sent: [...game.sent, stretch] };
}
