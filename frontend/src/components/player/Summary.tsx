import { Card } from "@/components/ui/Card";
import { Fact, Facts } from "@/components/ui/Facts";
import type { Game } from "@/hooks/queries";
import { useMessages } from "@/i18n/language";
import { formatBoard, formatCount, formatPercent, formatReward } from "@/lib/format";
import { EndingBadge } from "./EndingBadge";

export function Summary({ game: { meta, summary, replay } }: { game: Game }) {
  const t = useMessages();
  return (
    <Card title={t.player.summary} aside={replay?.endReason && <EndingBadge reason={replay.endReason} />}>
      <Facts large>
        <Fact name={t.fields.coverage}>{formatPercent(summary.coverage)}</Fact>
        <Fact name={t.fields.length}>{formatCount(summary.length_max)}</Fact>
        <Fact name={t.fields.steps}>{formatCount(summary.steps)}</Fact>
      </Facts>
      <p className="muted small figure">
        {formatBoard(meta.size)} · {t.fields.reward} {formatReward(summary.reward_total)}
        <br />
        {t.fields.seed} {meta.seed}
      </p>
    </Card>
  );
}
