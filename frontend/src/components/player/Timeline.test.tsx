import { fireEvent, render, screen } from "@testing-library/react";
import { Providers } from "@/app/Providers";
import { openReplay } from "@/game/replay";
import type { Replay } from "@/game/types";
import { usePlayback } from "@/hooks/usePlayback";
import { gameEndingIn } from "@/testing/games";
import { StepReadout } from "./StepReadout";
import { Timeline } from "./Timeline";

const [long, short] = [openReplay(gameEndingIn("win")), openReplay(gameEndingIn("wall"))] as [Replay, Replay];
const MARKED = short.totalSteps + 5;

function SideBySide() {
  const playback = usePlayback(long.totalSteps);
  return (
    <>
      <Timeline playback={playback} replays={[long, short]} marks={[{ step: MARKED, label: "Here" }]} />
      <StepReadout replay={long} step={playback.step} />
      <StepReadout replay={short} step={playback.step} />
    </>
  );
}

test("one timeline drives two games of different lengths, and a mark jumps to its step", () => {
  render(<SideBySide />, { wrapper: Providers });
  fireEvent.click(screen.getByRole("button", { name: "Here" }));
  const [first, second] = screen.getAllByRole("group");

  expect(first).toHaveTextContent(`${MARKED} / ${long.totalSteps}`);
  expect(second).toHaveTextContent(`${short.totalSteps} / ${short.totalSteps}`);
  expect(second).toHaveTextContent("donetrue");
});
