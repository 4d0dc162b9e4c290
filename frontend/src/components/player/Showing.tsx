import { useEffect } from "react";
import { Coverage } from "@/components/ui/Meter";
import { boardAt, endingAt } from "@/game/replay";
import type { Replay } from "@/game/types";
import { useElementSize } from "@/hooks/useElementSize";
import { useReducedMotion } from "@/hooks/useMediaQuery";
import { STEPS_PER_SECOND, usePlayback } from "@/hooks/usePlayback";
import { formatCount } from "@/lib/format";
import { BoardCanvas } from "./BoardCanvas";
import { EndingBadge } from "./EndingBadge";
import { PlayButton } from "./Transport";
import "./player.css";

const SLOWEST_SPEED = 1.5;
// It plays while the same processor trains, so it draws no more often than it must.
const FRAME_MS = 66;

interface ShowingProps {
  replay: Replay;
  /** A long game is hurried, so that it takes no longer than this. */
  seconds: number;
  onOver?: (over: boolean) => void;
}

function useShowing({ replay: { moves }, seconds, onOver }: ShowingProps) {
  const still = useReducedMotion();
  const speed = Math.max(SLOWEST_SPEED, moves.length / seconds / STEPS_PER_SECOND);
  const playback = usePlayback(
    moves.length,
    { speed, playing: !still, step: still ? moves.length : 0 },
    FRAME_MS,
  );
  const over = playback.step === moves.length;
  useEffect(() => onOver?.(over), [over, onOver]);
  return playback;
}

/** A small board that plays a game by itself. */
export function Showing(props: ShowingProps) {
  const { replay } = props;
  const [frame, { width }] = useElementSize();
  const playback = useShowing(props);
  const { size } = replay.geometry;
  const ending = endingAt(replay, playback.step);
  return (
    <>
      <div className="preview-board" ref={frame}>
        {width > 0 && (
          <BoardCanvas replay={replay} step={playback.step} cell={Math.floor(width / size)} labels="none" />
        )}
      </div>
      <div className="row spread">
        <div className="row">
          <PlayButton playback={playback} quiet />
          <Coverage share={boardAt(replay, playback.step).body.length / size ** 2} />
        </div>
        {ending ? (
          <EndingBadge reason={ending} />
        ) : (
          <span className="muted small figure">step {formatCount(playback.step)}</span>
        )}
      </div>
    </>
  );
}
