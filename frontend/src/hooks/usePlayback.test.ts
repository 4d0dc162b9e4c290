import { act, renderHook } from "@testing-library/react";
import { pass } from "@/testing/console";
import { SPEEDS, usePlayback } from "./usePlayback";

beforeEach(() => {
  vi.useFakeTimers();
});

test.each([
  [0.25, 5],
  [1, 20],
  [4, 80],
])("at speed %s, two seconds play %s steps", async (speed, steps) => {
  const { result } = renderHook(() => usePlayback(1000, { playing: true, speed }));
  await pass(2020);

  expect(result.current.step).toBe(steps);
});

test("the top speed gets through 50,000 steps in half a minute, and stops at the end", async () => {
  const { result } = renderHook(() => usePlayback(50_000, { playing: true, speed: SPEEDS.at(-1) }));
  await pass(30_000);

  expect(result.current).toMatchObject({ step: 50_000, playing: false });
});

test("a pause holds the step, and play at the end starts again", async () => {
  const { result } = renderHook(() => usePlayback(100, { playing: true }));
  await pass(520);
  act(() => result.current.toggle());
  await pass(1000);
  expect(result.current).toMatchObject({ step: 5, playing: false });

  act(() => result.current.seek(9999));
  expect(result.current.step).toBe(100);
  act(() => result.current.toggle());
  expect(result.current).toMatchObject({ step: 0, playing: true });
});

test("a single step pauses, and never leaves the game", () => {
  const { result } = renderHook(() => usePlayback(100, { playing: true, step: 3 }));
  act(() => result.current.nudge(-10));

  expect(result.current).toMatchObject({ step: 0, playing: false });
});
