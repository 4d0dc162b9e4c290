import { fireEvent, screen } from "@testing-library/react";
import { openConsole, pass } from "@/testing/console";
import { Desk } from "./desk";
import { moved, newGame, positionOf, undone, unsavedSteps, withFood, withSaved, lastStretch } from "./games";

const START = JSON.parse('{"size": 8, "snake": [[3, 3], [2, 3]], "food": [7, 7], "dir": "R"}');
const TICK_MS = 200;

function openRunning() {
  vi.useFakeTimers();
  new Desk().open(newGame(8, 0, START));
  return openConsole("/play", { "GET /api/stages": [], "GET /api/policies": [], "GET /api/demos": [] }, "en");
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

  expect(unsavedSteps(withSaved(moved(undone(sent), "R"), 0, lastStretch(sent)))).toBe(1);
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
