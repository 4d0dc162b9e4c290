import { Maximize2, Worm } from "lucide-react";
import { useEffect } from "react";
import { rolloutLink } from "@/api/links";
import { showcase } from "@/api/stageFacts";
import type { RolloutItem, StageDetail } from "@/api/types";
import { BoardCanvas } from "@/components/player/BoardCanvas";
import { EndingBadge } from "@/components/player/EndingBadge";
import { PlayButton } from "@/components/player/Transport";
import { LinkButton } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Coverage } from "@/components/ui/Meter";
import { Placeholder } from "@/components/ui/Placeholder";
import { boardAt, endingAt } from "@/game/replay";
import type { Replay } from "@/game/types";
import { useElementSize } from "@/hooks/useElementSize";
import { useReducedMotion } from "@/hooks/useMediaQuery";
import { STEPS_PER_SECOND, usePlayback } from "@/hooks/usePlayback";
import { useShowcase } from "@/hooks/useShowcase";
import { useMessages } from "@/i18n/language";
import { formatCount } from "@/lib/format";
import "./training.css";

const LONGEST_SHOWING_S = 15;
const SLOWEST_SPEED = 1.5;
// It plays while the same processor trains, so it draws no more often than it must.
const FRAME_MS = 66;

function useShowing({ moves }: Replay, onOver: (over: boolean) => void) {
  const still = useReducedMotion();
  const speed = Math.max(SLOWEST_SPEED, moves.length / LONGEST_SHOWING_S / STEPS_PER_SECOND);
  const playback = usePlayback(
    moves.length,
    { speed, playing: !still, step: still ? moves.length : 0 },
    FRAME_MS,
  );
  const over = playback.step === moves.length;
  useEffect(() => onOver(over), [over, onOver]);
  return playback;
}

function Showing({ replay, onOver }: { replay: Replay; onOver: (over: boolean) => void }) {
  const [frame, { width }] = useElementSize();
  const playback = useShowing(replay, onOver);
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

function Origin({ item }: { item: RolloutItem }) {
  const t = useMessages().stage;
  return (
    <span className="row muted small figure">
      {item.phase.toUpperCase()} · episode {formatCount(item.episode)}
      <LinkButton small tone="quiet" icon={Maximize2} to={rolloutLink(item)} aria-label={t.openInPlayer} />
    </span>
  );
}

/** Plays the newest eval's best game, and then the next eval's: the snake can be watched as it learns. */
export function PreviewCard({ stage }: { stage: StageDetail }) {
  const t = useMessages().stage;
  const { shown, setOver } = useShowcase(showcase(stage));
  return (
    <Card title={t.preview} aside={shown && <Origin item={shown.item} />}>
      {shown ? (
        <Showing key={shown.key} replay={shown.replay} onOver={setOver} />
      ) : (
        <Placeholder icon={Worm} title={t.noPreview} />
      )}
    </Card>
  );
}
