import { decodeJson } from "@/lib/decode";
import { gameEndingIn } from "@/testing/games";
import { readGameFile } from "./fromFile";
import { pointOf } from "./geometry";
import { openReplay } from "./replay";
import { bareRollout } from "./toTrace";
import { END_REASONS, type EndReason, isForfeit } from "./types";

function bare(ending: EndReason) {
  const { meta, steps } = gameEndingIn(ending);
  return {
    meta: { size: meta.size },
    steps: steps.map(({ snake, food, dir, action }) => ({ snake, food, dir, action })),
  };
}

describe.each(END_REASONS)("a file that Python ended by %s", (ending) => {
  const game = gameEndingIn(ending);
  const { boards, moves } = openReplay(game) ?? {};

  test("opens as the server's own game does, from its trace or its steps", () => {
    expect(readGameFile(game).replay).toMatchObject({ boards, moves, endReason: ending });
    expect(readGameFile({ ...game, trace: undefined }).replay).toMatchObject({ boards, endReason: ending });
    const { summary } = readGameFile(game);
    expect(game.summary).toMatchObject({
      ...summary,
      reward_total: expect.closeTo(summary.reward_total ?? NaN, 9) as number,
    });
  });

  test("is sent back with Python's own start, foods and moves", () => {
    const { start, foods, actions } = game.trace;
    const made = isForfeit(ending) ? actions.slice(0, -1) : actions;

    expect(bareRollout(readGameFile(game).replay).trace).toEqual({ start, foods, actions: made });
  });
});

test.each([
  ["win", "win"],
  ["wall", "wall"],
  ["body", "body"],
  ["step_cap", "unfinished"],
] as const)("with only a size and steps, a game that ended by %s is found to be %s", (ending, found) => {
  const file = bare(ending);

  expect(readGameFile(file).replay).toMatchObject({
    endReason: found,
    totalSteps: file.steps.length,
    complete: true,
  });
});

test("actions and directions may be numbered in the file's own order, or in lower case", () => {
  const step = {
    snake: [
      [1, 0],
      [0, 0],
    ],
    food: [3, 3],
    dir: 0,
    action: 0,
  };
  const numbered = {
    meta: { size: 4, dir_order: ["R", "D", "L", "U"], action_map: ["R", "S", "L"] },
    steps: [step],
  };
  const lettered = { meta: { size: 4 }, steps: [{ ...step, dir: "r", action: " r" }] };

  for (const file of [numbered, lettered])
    expect([...(readGameFile(file).replay.boards[1]?.body ?? [])]).toEqual([1, 5]);
});

test("a turn into the neck is a collision, even where the tail is leaving that cell", () => {
  const start = { snake: JSON.parse("[[2, 2], [1, 2]]") as unknown, dir: "R" };
  const { replay } = readGameFile({ meta: { size: 5 }, trace: { start, actions: "B", foods: [[0, 0]] } });

  expect(replay).toMatchObject({ endReason: "body", totalSteps: 1 });
});

function withStep(number: number, changes: object) {
  const file = bare("wall");
  return {
    ...file,
    steps: file.steps.map((step, index) => (index === number ? { ...step, ...changes } : step)),
  };
}

const LOST = bare("wall");

test.each<[string, object, unknown]>([
  ["no_meta", {}, null],
  ["no_meta", {}, [1, 2]],
  ["size", {}, { ...LOST, meta: { size: 1e9 } }],
  ["newer", {}, { ...LOST, meta: { size: 5, schema_version: 2 } }],
  ["convention", { field: "step_state" }, { ...LOST, meta: { size: 5, step_state: "post_action" } }],
  ["no_game", {}, { meta: { size: 5 }, steps: "LSR" }],
  [
    "snake",
    { step: 0 },
    withStep(0, {
      snake: [
        [0, 0],
        [2, 2],
      ],
    }),
  ],
  ["dir", { step: 0 }, withStep(0, { dir: "north" })],
  ["food", { step: 0 }, withStep(0, { food: LOST.steps[0]?.snake[0] })],
  ["action", { step: 3 }, withStep(3, { action: "up" })],
  ["differs", { step: 5, field: "snake" }, withStep(5, { snake: undefined })],
  ["ended", { step: LOST.steps.length }, { ...LOST, steps: [...LOST.steps, LOST.steps.at(-1)] }],
])("the flaw %s is found at %j", (flaw, where, file) => {
  expect(() => readGameFile(file)).toThrow(expect.objectContaining({ flaw, where }));
});

test.each(["", "\ufeff"])(
  "JSON is read as UTF-8 and as UTF-16 in either order, after the mark %j",
  (mark) => {
    const text = `${mark}{"名": 1}`;
    const encodings = [
      Buffer.from(text),
      Buffer.from(text, "utf16le"),
      Buffer.from(text, "utf16le").swap16(),
    ];

    for (const bytes of encodings) expect(decodeJson(bytes)).toEqual({ 名: 1 });
  },
);

test("the step cap and starving end a game that has no summary, if its meta states them", () => {
  for (const ending of ["starved", "step_cap"] as const) {
    const { meta, trace } = gameEndingIn(ending);
    const longer = { ...trace, actions: trace.actions + trace.actions.slice(-1) };
    const where = { step: trace.actions.length };

    expect(readGameFile({ meta, trace }).replay.endReason).toBe(ending);
    expect(() => readGameFile({ meta, trace: longer })).toThrow(
      expect.objectContaining({ flaw: "ended", where }),
    );
  }
});

const WON = gameEndingIn("win");

test("a later food that is missing, off the board or on the snake is found at the step that needs it", () => {
  const { meals, boards, geometry } = readGameFile(WON).replay;
  const step = meals[0] as number;
  const onSnake = pointOf(geometry, boards[step]?.body[0] as number);

  for (const later of [[], [[99, 0]], [onSnake]]) {
    const trace = { ...WON.trace, foods: [WON.trace.foods[0], ...later] };
    expect(() => readGameFile({ meta: WON.meta, trace })).toThrow(
      expect.objectContaining({ flaw: "food", where: { step } }),
    );
  }
});

test.each<[string, object, unknown[]]>([
  ["contradicts", { step: 4, field: "food" }, WON.steps.with(4, { ...WON.steps[4], food: [9, 9] } as never)],
  ["contradicts", { step: 0, field: "snake" }, WON.steps.slice(1)],
  ["lengths", { step: 3 }, WON.steps.slice(0, 3)],
  ["lengths", { step: WON.steps.length }, [...WON.steps, WON.steps[0]]],
])("steps that are not those of the trace have the flaw %s at %j", (flaw, where, steps) => {
  expect(() => readGameFile({ ...WON, steps })).toThrow(expect.objectContaining({ flaw, where }));
});

test("a file that was trimmed by hand has the reward of its part, or none if that is not known", () => {
  const steps = WON.steps.slice(2, 9);
  const reward = steps.reduce((sum, step) => sum + (step.reward ?? NaN), 0);

  expect(readGameFile({ ...WON, trace: undefined, steps }).summary.reward_total).toBeCloseTo(reward);
  const unrewarded = { ...LOST, summary: gameEndingIn("wall").summary, steps: LOST.steps.slice(0, -1) };
  expect(readGameFile(unrewarded).summary.reward_total).toBeUndefined();
});
