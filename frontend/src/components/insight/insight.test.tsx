import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { render, renderHook, waitFor } from "@testing-library/react";
import type { ReactNode } from "react";
import { readGeometry } from "@/game/geometry";
import { openReplay } from "@/game/replay";
import type { Replay } from "@/game/types";
import { gameEndingIn } from "@/testing/games";
import { ThoughtOverlay } from "./ThoughtOverlay";
import { type Thought, thoughtAt, wastedSpans } from "./thoughts";
import { useGameInsight } from "./useInsight";

const INSIGHT = {
  offset: 0,
  probabilities: null,
  attention: null,
  teacher_moves: "SL",
  safe_moves: ["SR", ""],
  meals: [],
};

test("the teacher's move is only a guess where it knows of no safe one", () => {
  const standings = (step: number) => thoughtAt(INSIGHT, step)?.moves.map(({ standing }) => standing);

  expect([0, 1, 2].map(standings)).toEqual([
    ["unsafe", "best", "safe"],
    ["guess", "unsafe", "unsafe"],
    undefined,
  ]);
});

test.each([18, 55])("with cells of %i px, no dial lies over a food beside the head", (cell) => {
  const board = { body: Uint16Array.of(43, 44), food: 45, direction: "R" } as const;
  const given = {
    board,
    cell,
    geometry: readGeometry({ size: 10 }),
    thought: thoughtAt(INSIGHT, 0) as Thought,
  };
  const { container } = render(<ThoughtOverlay {...given} margin={0} />);
  const { style } = container.querySelector('[data-move="S"]') as HTMLElement;
  const nearEdge = parseFloat(style.left) - parseFloat(style.getPropertyValue("--dial")) / 2;

  expect(nearEdge).toBeGreaterThan(5.75 * cell);
});

test("steps are wasted from when the teacher would have eaten", () => {
  const meals = [
    { step: 0, steps: 9, eaten: true, teacher_steps: 4 },
    { step: 9, steps: 2, eaten: true, teacher_steps: 6 },
    { step: 11, steps: 5, eaten: true, teacher_steps: null },
    { step: 16, steps: 8, eaten: false, teacher_steps: 7 },
  ];

  expect(wastedSpans(meals)).toEqual([
    { from: 4, to: 9 },
    { from: 23, to: 24 },
  ]);
});

test("windows that a game runs through while a job is under way are never asked for", async () => {
  const asked: number[] = [];
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  vi.stubGlobal("fetch", async (request: Request) => {
    const { offset } = await request.json();
    asked.push(offset);
    await held;
    return Response.json({ id: "job", job: { status: "succeeded" }, insight: { ...INSIGHT, offset } });
  });
  const short = openReplay(gameEndingIn("win")) as Replay;
  const replay = { ...short, moves: Array(9000).fill(short.moves[0]) };
  const client = new QueryClient();
  const wrapper = (props: { children: ReactNode }) => <QueryClientProvider client={client} {...props} />;
  const useAt = (step: number) => useGameInsight(replay, step, "", { game: "long" });
  const { result, rerender } = renderHook(useAt, { wrapper, initialProps: 0 });
  await waitFor(() => expect(asked).toEqual([0]));
  for (const step of [2048, 4096, 6144]) rerender(step);
  release();

  await waitFor(() => expect(result.current.thought).not.toBeNull());
  expect(asked).toEqual([0, 6144]);
});
