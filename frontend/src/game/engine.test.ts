import { gameEndingIn } from "@/testing/games";
import seeded from "@/testing/games/seeded.json";
import { type Position, startGame, stepCap, stepGame } from "./engine";
import type { Action } from "./geometry";
import { openReplay } from "./replay";
import { positionFrom, stateAt, stateOf } from "./states";
import type { Replay } from "./types";

const STATE = JSON.parse('{"size": 4, "snake": [[1, 0], [0, 0]], "food": [3, 3], "dir": "R"}');

test.each(seeded)("seed $seed on size $size goes as Python played it, to $end_reason", (game) => {
  let position = game.placed
    ? (positionFrom(game.start, game.seed) as Position)
    : startGame(game.size, game.seed);
  expect(stateOf(position)).toEqual(game.start);
  const foods = [position.food];
  for (const action of game.actions) {
    expect(position.ending).toBeNull();
    position = stepGame(position, action as Action);
    if (position.food !== null && position.food !== foods.at(-1)) foods.push(position.food);
  }

  expect(foods).toEqual(game.foods);
  expect([position.ending, position.snake.length]).toEqual([game.end_reason, game.length]);
  expect(stepCap(game.size)).toBe(game.max_steps);
  expect(stepGame(position, "L")).toBe(position);
});

test("the head may enter the cell that the tail is leaving", () => {
  const snake = JSON.parse("[[0, 1], [1, 1], [1, 0], [0, 0]]");
  const after = stepGame(positionFrom({ ...STATE, snake, dir: "L" }, 0) as Position, "R");

  expect([after.ending, after.snake]).toEqual([null, [0, 4, 5, 1]]);
});

test.each([
  '{"size": 3}',
  '{"food": [0, 0]}',
  '{"food": [4, 0]}',
  '{"dir": "U"}',
  '{"snake": [[1, 0]]}',
  '{"snake": [[1, 0], [0, 0], [2, 2]]}',
  '{"snake": [[1, 0], [0, 0], [1, 0]]}',
])("no game goes on from a state with %s", (flaw) => {
  expect(positionFrom(STATE, 0)).not.toBeNull();
  expect(positionFrom({ ...STATE, ...JSON.parse(flaw) }, 0)).toBeNull();
});

test.each(["win", "wall", "body"] as const)(
  "a game that ended by %s is taken over before its last move",
  (ending) => {
    const game = gameEndingIn(ending);
    const replay = openReplay(game) as Replay;
    const states = game.steps.map(({ snake, food, dir }) => ({ size: game.meta.size, snake, food, dir }));

    expect(states.map((_, step) => stateAt(replay, step))).toEqual(states);
    expect(stateAt(replay, states.length)).toEqual(states.at(-1));
  },
);
