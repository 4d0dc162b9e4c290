import type { Pretrained } from "@/api/policies";
import { Command } from "@/components/ui/Command";
import { Fact, Facts } from "@/components/ui/Facts";
import { useMessages } from "@/i18n/language";
import { usePolicyMessages } from "@/i18n/policies";
import { formatCount, formatInterval, formatPercent, formatRounded } from "@/lib/format";

/** How well a pretrained policy plays, and what made it. */
export function Provenance({ policy: { score, command, seed } }: { policy: Pretrained }) {
  const t = usePolicyMessages().pretrained;
  const { fields } = useMessages();
  return (
    <>
      <Facts large>
        <Fact name={fields.winRate} note={formatInterval(score.win_rate_interval, formatPercent)}>
          {formatPercent(score.win_rate)}
        </Fact>
        <Fact name={fields.stepsToWin} note={formatInterval(score.steps_to_win_interval, formatRounded)}>
          {formatRounded(score.mean_steps_to_win)}
        </Fact>
      </Facts>
      <p className="muted small">{t.method(formatCount(score.wins), formatCount(score.games))}</p>
      <Command label={t.madeBy(seed)}>{command}</Command>
    </>
  );
}
