import { Card } from "@/components/ui/Card";
import { Fact, Facts } from "@/components/ui/Facts";
import type { Replay } from "@/game/types";
import { useMessages } from "@/i18n/language";
import { formatBoard, formatCount, formatPercent, formatReward, NO_VALUE } from "@/lib/format";
import { EndingBadge } from "./EndingBadge";

/** A file from elsewhere may have no seed and no reward. */
interface Summarized {
  meta: { size: number; seed?: number };
  summary: { coverage: number; length_max: number; steps: number; reward_total?: number };
  replay: Replay | null;
}

export function Summary({ game: { meta, summary, replay } }: { game: Summarized }) {
  const t = useMessages();
  const cut = replay?.endReason === "step_cap";
  return (
    <Card title={t.player.summary} aside={replay?.endReason && <EndingBadge reason={replay.endReason} />}>
      <Facts large>
        <Fact name={cut ? t.cut.coverage : t.fields.coverage}>{formatPercent(summary.coverage)}</Fact>
        <Fact name={t.fields.length}>{formatCount(summary.length_max)}</Fact>
        <Fact name={t.fields.steps}>{formatCount(summary.steps)}</Fact>
      </Facts>
      {cut && <p className="small">{t.cut.game(formatCount(summary.steps))}</p>}
      <p className="muted small figure">
        {formatBoard(meta.size)} · {t.fields.reward} {formatReward(summary.reward_total)}
        <br />
        {t.fields.seed} {meta.seed ?? NO_VALUE}
      </p>
    </Card>
  );
}
