import { Fact, Facts } from "@/components/ui/Facts";
import { boardAt, moveAt } from "@/game/replay";
import type { Replay } from "@/game/types";
import { useMessages } from "@/i18n/language";
import { formatCount, formatPercent, formatReward, NO_VALUE } from "@/lib/format";

interface StepReadoutProps {
  replay: Replay;
  step: number;
  /** Leaves the reward out: two policies may have been trained on different ones. */
  comparable?: boolean;
}

export function StepReadout({ replay, step, comparable }: StepReadoutProps) {
  const t = useMessages();
  const move = moveAt(replay, step);
  const { length } = boardAt(replay, step).body;
  return (
    <div className="step-readout" role="group" aria-label={t.player.currentStep}>
      <Facts>
        <Fact name={t.player.stepOfTotal}>
          {formatCount(Math.min(step, replay.moves.length))} / {formatCount(replay.totalSteps)}
        </Fact>
        <Fact name={t.player.move.action}>
          {move ? `${move.action} · ${t.player.actions[move.action]}` : NO_VALUE}
        </Fact>
        {!comparable && <Fact name={t.player.move.reward}>{formatReward(move?.reward, 3)}</Fact>}
        <Fact name={t.player.move.done}>{move ? t.player.move[`${move.done}`] : NO_VALUE}</Fact>
        <Fact name={t.fields.length}>{formatCount(length)}</Fact>
        <Fact name={t.fields.coverage}>{formatPercent(length / replay.geometry.size ** 2)}</Fact>
      </Facts>
    </div>
  );
}
