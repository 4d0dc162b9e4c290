import { gameEndingIn } from "@/testing/games";
import { mirrored, pointOf, readGeometry } from "./geometry";
import { boardAt, endingAt, moveAt, nextMeal, openReplay, previousMeal } from "./replay";
import { END_REASONS, type Replay, type RolloutDocument } from "./types";

function opened(document: RolloutDocument): Replay {
  return openReplay(document) as Replay;
}

function asWritten(replay: Replay, step: number) {
  const { body, food, direction } = boardAt(replay, step);
  const snake = Array.from(body, (cell) => pointOf(replay.geometry, cell)).reverse();
  return { snake, dir: direction, food: food === null ? undefined : pointOf(replay.geometry, food) };
}

const FORMS = { trace: { steps: [] }, steps: { trace: undefined }, both: {} };

describe.each(END_REASONS)("a game that Python ended by %s", (ending) => {
  test.each(Object.entries(FORMS))(
    "replays from its %s to the boards and rewards that Python wrote",
    (_, form) => {
      const game = gameEndingIn(ending);
      const replay = opened({ ...game, ...form });

      expect(replay).toMatchObject({ complete: true, endReason: ending, totalSteps: game.steps.length });
      for (const { t, snake, food, dir, action, done, reward, ...next } of game.steps) {
        expect(asWritten(replay, t)).toEqual({ snake, food, dir });
        expect(asWritten(replay, t + 1)).toEqual({
          snake: next.snake_next,
          food: next.food_next,
          dir: next.dir_next,
        });
        expect(moveAt(replay, t)).toMatchObject({
          action,
          done,
          reward: expect.closeTo(reward as number, 9),
        });
      }
      expect(replay.moves.reduce((sum, { reward }) => sum + (reward ?? 0), 0)).toBeCloseTo(
        game.summary.reward_total,
      );
    },
  );
});

test.each(END_REASONS)("a game that ends by %s gives Python's action probabilities", (ending) => {
  const game = gameEndingIn(ending);
  const rounded = opened(game).moves.map((move) =>
    move.probabilities?.map((share) => Number(share.toFixed(3))),
  );

  expect(rounded).toEqual(game.steps.map((step) => Reflect.get(step, "probabilities")));
});

test.each(["win", "wall", "body", "step_cap"] as const)(
  "bare steps still give the final board and the %s",
  (ending) => {
    const game = gameEndingIn(ending);
    const steps = game.steps.map(({ t, snake, food, dir, action, done }) => ({
      t,
      snake,
      food,
      dir,
      action,
      done,
    }));
    const replay = opened({
      meta: { size: game.meta.size },
      summary: { ...game.summary, end_reason: undefined },
      steps,
    });

    expect(asWritten(replay, steps.length).snake).toEqual(game.steps.at(-1)?.snake_next);
    expect(replay.endReason).toBe(ending);
  },
);

test("a file that names no rewards for food and death gets the former fixed ones", () => {
  const game = gameEndingIn("wall");
  for (const name of ["food_reward", "death_reward"]) Reflect.deleteProperty(game.meta.rewards ?? {}, name);

  expect(opened(game).moves).toEqual(opened(gameEndingIn("wall")).moves);
});

test("a teacher's game has neither rewards nor probabilities", () => {
  const game = gameEndingIn("win");
  delete game.meta.rewards;
  delete game.trace.probabilities;

  expect(moveAt(opened(game), 3)).toMatchObject({ reward: null, probabilities: null });
});

test("past its end a game keeps its final board, last move and ending", () => {
  const replay = opened(gameEndingIn("win"));

  expect(endingAt(replay, replay.totalSteps - 1)).toBeNull();
  expect(endingAt(replay, 9999)).toBe("win");
  expect(boardAt(replay, 9999).body).toHaveLength(16);
  expect(moveAt(replay, 9999)?.done).toBe(true);
});

test("jumps between meals land just after each, and stop at the game's ends", () => {
  const game = gameEndingIn("wall");
  const replay = opened(game);
  const [first = 0, second = 0] = game.steps.filter(({ info }) => info?.ate).map(({ t }) => t + 1);

  expect([0, first, second].map((step) => nextMeal([replay], step))).toEqual([
    first,
    second,
    replay.totalSteps,
  ]);
  expect([second, first].map((step) => previousMeal([replay], step))).toEqual([first, 0]);
});

type Damage = (game: ReturnType<typeof gameEndingIn>) => unknown;

const GAPS_AT_STEP_5: Record<string, Damage> = {
  "a step left out": ({ steps }) => steps.splice(5, 1),
  "a null step": ({ steps }) => Reflect.set(steps, 5, null),
  "steps cut short": ({ steps }) => steps.splice(5),
  "a step with no snake": ({ steps }) => Reflect.deleteProperty(steps[5] as object, "snake"),
  "a step with no action": ({ steps }) => Reflect.deleteProperty(steps[5] as object, "action"),
  "food off the board": ({ steps }) => Reflect.set(steps[5] as object, "food", [4, 0]),
  "a trace cut short": ({ trace }) => (trace.actions = trace.actions.slice(0, 5)),
  "an unknown action": ({ trace }) =>
    (trace.actions = `${trace.actions.slice(0, 5)}X${trace.actions.slice(6)}`),
};

test.each(Object.entries(GAPS_AT_STEP_5))("%s ends the replay at the gap", (_, damage) => {
  const game = gameEndingIn("win");
  damage(game);
  const replay = opened(game);

  expect(replay).toMatchObject({ complete: false, endReason: null, totalSteps: game.summary.steps });
  expect(replay.moves).toHaveLength(5);
  expect(moveAt(replay, 5)).toBeNull();
});

test.each<[string, object]>([
  ["no steps and no trace", { steps: [], trace: undefined }],
  ["a trace of a later version", { trace: { ...gameEndingIn("win").trace, version: 2 } }],
  ["a trace with no start", { trace: { version: 1, actions: "S", foods: [[0, 0]] } }],
])("a file with %s gives no replay", (_, changes) => {
  expect(openReplay({ ...gameEndingIn("win"), ...changes })).toBeNull();
});

test.each([
  [{}, [1, 0]],
  [{ coord_origin: "top-left", row_dir: "down", col_dir: "right" }, [1, 0]],
  [{ coord_origin: "bottom-left" }, [1, 3]],
  [{ row_dir: "up", col_dir: "left" }, [2, 3]],
])("with the meta %j, cell 1 is drawn at column and row %j", (meta, place) => {
  const geometry = readGeometry({ size: 4, ...meta });

  expect(mirrored(geometry, pointOf(geometry, 1))).toEqual(place);
});

test("where rows go up, a numbered direction is read through dir_order and moves the snake upwards", () => {
  const step = {
    t: 0,
    snake: [
      [1, 1],
      [1, 0],
    ],
    food: [3, 3],
    dir: 2,
    action: "S",
    done: true,
  };
  const meta = { size: 4, row_dir: "up", dir_order: ["L", "R", "U", "D"] };

  expect(asWritten(opened({ meta, summary: { steps: 1 }, steps: [step] }), 1)).toMatchObject({
    dir: "U",
    snake: [
      [1, 2],
      [1, 1],
    ],
  });
});
