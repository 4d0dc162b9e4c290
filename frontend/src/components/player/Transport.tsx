import {
  ChevronLeft,
  ChevronRight,
  ChevronsLeft,
  ChevronsRight,
  Pause,
  Play,
  RotateCcw,
  SkipForward,
} from "lucide-react";
import { IconButton } from "@/components/ui/Button";
import { Segmented } from "@/components/ui/Segmented";
import { nextMeal, previousMeal } from "@/game/replay";
import type { Replay } from "@/game/types";
import { type Playback, SPEEDS } from "@/hooks/usePlayback";
import { useMessages } from "@/i18n/language";
import { REPEATABLE } from "@/lib/secondPress";
import "./player.css";

export function PlayButton({ playback, quiet }: { playback: Playback; quiet?: boolean }) {
  const t = useMessages();
  const [label, icon] = playback.playing ? [t.player.pause, Pause] : [t.player.play, Play];
  return (
    <IconButton
      className="play-button"
      tone={quiet ? "quiet" : "primary"}
      label={label}
      icon={icon}
      onClick={playback.toggle}
    />
  );
}

/** The buttons that move a playback. A jump to a meal pauses, or the game would run past it again before the next press. */
export function Transport({ playback, replays }: { playback: Playback; replays: readonly Replay[] }) {
  const t = useMessages().player;
  const { step, lastStep, seek, pauseAt, nudge, restart, speed, setSpeed } = playback;
  const toMeal = (find: typeof nextMeal) => () => pauseAt(find(replays, step));
  return (
    <div className="transport-and-speed">
      <div className="transport" {...REPEATABLE}>
        <PlayButton playback={playback} />
        <IconButton label={t.replay} icon={RotateCcw} onClick={restart} />
        <IconButton label={t.previousFood} icon={ChevronsLeft} onClick={toMeal(previousMeal)} />
        <IconButton label={t.previousStep} icon={ChevronLeft} onClick={() => nudge(-1)} />
        <IconButton label={t.nextStep} icon={ChevronRight} onClick={() => nudge(1)} />
        <IconButton label={t.nextFood} icon={ChevronsRight} onClick={toMeal(nextMeal)} />
        <IconButton label={t.toEnd} icon={SkipForward} onClick={() => seek(lastStep)} />
      </div>
      <Segmented
        label={t.speed}
        options={SPEEDS}
        value={speed}
        onChange={setSpeed}
        nameOf={(one) => `${one}x`}
      />
    </div>
  );
}
