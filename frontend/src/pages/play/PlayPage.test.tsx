import { fireEvent, screen } from "@testing-library/react";
import type { Action } from "@/game/geometry";
import { openConsole, pass, type Replies } from "@/testing/console";
import { aJob } from "@/testing/samples";
import { Desk } from "./desk";
import {
  moved,
  newGame,
  positionOf,
  lastStretch,
  type OwnGame,
  undone,
  unsavedRollout,
  unsavedSteps,
  withFood,
  withSent,
} from "./games";

const START = JSON.parse('{"size": 8, "snake": [[3, 3], [2, 3]], "food": [7, 7], "dir": "R"}');
const TICK_MS = 200;

function openRunning(path = "/play", replies: Replies = {}) {
  vi.useFakeTimers();
  new Desk().open(newGame(8, 0, START));
  return openConsole(
    path,
    { "GET /api/stages": [], "GET /api/policies": [], "GET /api/demos": [], ...replies },
    "en",
  );
}

function press(...codes: string[]) {
  for (const code of codes) fireEvent.keyDown(document.body, { code, key: code === "Space" ? " " : code });
}

const keptMoves = () => lastStretch(new Desk().read()[0]).actions;

test("quick turns take a tick each, a reversal is ignored, and no move makes a request", async () => {
  const { posts } = openRunning();
  press("ArrowLeft");
  await pass(2 * TICK_MS);
  expect(keptMoves()).toBe("");

  press("ArrowUp", "ArrowDown", "KeyA");
  await pass(3 * TICK_MS);
  expect(keptMoves()).toBe("LLS");
  expect(posts()).toEqual([]);
});

test("the game rests on Space, when the window loses the keys, and at its end", async () => {
  openRunning();
  for (const rest of [() => press("Space"), () => fireEvent.blur(window)]) {
    press("ArrowRight");
    await pass(TICK_MS);
    rest();
    await pass(5 * TICK_MS);
  }
  expect(keptMoves()).toBe("SS");

  press("Space");
  await pass(10 * TICK_MS);
  expect(keptMoves()).toBe("SSSSS");
  expect(screen.getByText("Game over: it ran into a wall")).toBeInTheDocument();
});

test("one undo takes back a food that was moved twice, and it cannot be put on the snake", () => {
  const game = moved(newGame(8, 0, START), "S");

  expect(positionOf(withFood(withFood(game, 0), 1)).food).toBe(1);
  expect(undone(withFood(withFood(game, 0), 1))).toEqual(game);
  expect(withFood(game, positionOf(game).snake[1] as number)).toBe(game);
});

test("a move that was changed while a save was on its way stays unsaved", () => {
  const sent = moved(moved(newGame(8, 0, START), "S"), "L");

  expect(unsavedSteps(withSent(moved(undone(sent), "R"), lastStretch(sent)))).toBe(1);
});

const played = (game: OwnGame, actions: string) => ([...actions] as Action[]).reduce(moved, game);

test("moves that are saved, undone and played again are not saved again", () => {
  const first = played(newGame(8, 0, START), "SSRS");
  const second = played(undone(undone(withSent(first, lastStretch(first)))), "RSL");

  expect(unsavedRollout(second, lastStretch(second)).trace.actions).toBe("L");
});

test("a game that an earlier release kept still knows which of its moves are saved", () => {
  const stretches = [{ start: START, actions: "SSR", saved: 2 }];
  localStorage.setItem("snakelab.v1.play", JSON.stringify([{ id: "a", size: 8, seed: 0, stretches }]));

  expect(new Desk().read().map(unsavedSteps)).toEqual([1]);
});

test("no unsaved game gives way, however many there are", () => {
  const desk = new Desk();
  for (let seed = 0; seed < 150; seed++) desk.open(moved(newGame(8, seed), "S"));

  expect(new Desk().read()).toHaveLength(150);
});

test("a rival plays on when the food is moved, and its job is cancelled when the race is left", async () => {
  const playing = { id: "j1", job: aJob("running"), rollout: null };
  const replies = { "POST /api/play/games": playing, "GET /api/play/games/j1": playing };
  const { posts } = openRunning("/play?race=teacher:tree", replies);
  press("ArrowRight");
  await pass(TICK_MS);
  press("f", "ArrowUp", "f");
  await pass(5 * TICK_MS);
  expect(new Desk().read()[0].stretches).toHaveLength(2);
  expect(posts().map(({ route }) => route)).toEqual(["POST /api/play/games"]);

  fireEvent.click(screen.getByRole("button", { name: "Race" }));
  await pass(5 * TICK_MS);
  expect(posts().map(({ route }) => route)).toEqual(["POST /api/play/games", "POST /api/jobs/j1/cancel"]);
});

test.each([
  "{",
  "7",
  "[null]",
  '[{"id": "a", "size": 8, "seed": 0, "stretches": [{"actions": "X", "saved": 0}]}]',
])("a kept game that reads %s gives way to a new one", (text) => {
  localStorage.setItem("snakelab.v1.play", text);

  expect(new Desk().read().map(({ size }) => size)).toEqual([10]);
});
