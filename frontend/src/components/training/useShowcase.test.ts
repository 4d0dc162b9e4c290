import { act, renderHook } from "@testing-library/react";
import { pass } from "@/testing/console";
import { gameEndingIn } from "@/testing/games";
import { aRollout } from "@/testing/samples";
import { useShowcase } from "./useShowcase";

function showing(first: string) {
  const asked: URL[] = [];
  vi.useFakeTimers();
  vi.stubGlobal("fetch", async ({ url }: Request) => {
    asked.push(new URL(url));
    return url.includes("-9")
      ? new Response(null, { status: 204 })
      : Response.json({ rollout: gameEndingIn("win") });
  });
  const hook = renderHook((id: string | null) => useShowcase(id ? aRollout(id) : undefined), {
    initialProps: first as string | null,
  });
  return { ...hook, asked, shownId: () => hook.result.current.shown?.item.rollout_id };
}

test("a newer eval waits until the game on show is over, and neither counts as a play", async () => {
  const { result, rerender, asked, shownId } = showing("000000004-1");
  await pass(100);
  rerender("000000008-1");
  await pass(5000);
  expect(shownId()).toBe("000000004-1");

  act(() => result.current.setOver(true));
  await pass(5000);
  expect(shownId()).toBe("000000008-1");
  expect(asked.map((url) => url.searchParams.get("preview"))).toEqual(["true", "true"]);
});

test("a game that an outage kept away is fetched once the back end is back, and not before", async () => {
  const fetch = vi.fn().mockRejectedValue(new TypeError("Failed to fetch"));
  vi.useFakeTimers();
  vi.stubGlobal("fetch", fetch);
  const { result, rerender } = renderHook((down) => useShowcase(aRollout("000000004-1"), down), {
    initialProps: false,
  });
  await pass(100);
  rerender(true);
  await pass(5000);
  expect(fetch).toHaveBeenCalledOnce();

  fetch.mockResolvedValue(Response.json({ rollout: gameEndingIn("win") }));
  rerender(false);
  await pass(100);
  expect(result.current.shown?.item.rollout_id).toBe("000000004-1");
});

test("a game that was trimmed is passed over, and a reset clears the board", async () => {
  const { rerender, shownId } = showing("000000004-9");
  await pass(100);
  expect(shownId()).toBeUndefined();

  rerender("000000008-1");
  await pass(100);
  expect(shownId()).toBe("000000008-1");

  rerender(null);
  expect(shownId()).toBeUndefined();
});
