import type { Found, Result, Score } from "@/api/comparisons";
import { estimateColumn } from "@/components/chart/estimateColumn";
import { Card } from "@/components/ui/Card";
import { type Column, Table } from "@/components/ui/Table";
import { END_REASONS } from "@/game/types";
import { useCompareMessages } from "@/i18n/compare";
import { type Messages, useMessages } from "@/i18n/language";
import { formatPercent, formatRounded, formatTenths, formatWins, NO_VALUE } from "@/lib/format";
import { Contender } from "./Contender";

function lossesOf({ end_reasons, faults, games }: Score, { player }: Messages): string {
  // One that never gave a move, as when it cannot be loaded, has the reason in its own row.
  if (faults?.raised && end_reasons.raised === games) return faults.raised;
  const met = END_REASONS.filter((reason) => reason !== "win" && end_reasons[reason]);
  return met.map((reason) => `${player.ending[reason]} ${end_reasons[reason]}`).join(" · ") || NO_VALUE;
}

function formatMoveTime(seconds: number | null | undefined): string {
  if (!seconds) return NO_VALUE;
  if (seconds >= 1) return `${formatTenths(seconds)} s`;
  return seconds >= 1e-3 ? `${formatTenths(seconds * 1e3)} ms` : `${formatTenths(seconds * 1e6)} µs`;
}

/** What is told of each policy, after its name. */
export function useScoreColumns({ scores, seconds_per_move }: Result): Column<Score>[] {
  const t = useCompareMessages();
  const messages = useMessages();
  const { fields, checkpoints } = messages;
  const timeOf = (score: Score) => formatMoveTime(seconds_per_move?.[scores.indexOf(score)]);
  return [
    { name: fields.wins, cell: formatWins },
    estimateColumn(scores, {
      name: fields.winRate,
      estimateOf: (score) => ({ mean: score.win_rate, interval: score.win_rate_interval }),
      format: formatPercent,
    }),
    estimateColumn(scores, {
      name: fields.stepsToWin,
      estimateOf: ({ mean_steps_to_win: mean, steps_to_win_interval: interval }) =>
        mean === null ? null : { mean, interval },
      format: formatRounded,
    }),
    { name: checkpoints.means.coverage, cell: (score) => formatPercent(score.mean_coverage) },
    ...(seconds_per_move ? [{ name: t.moveTime, cell: timeOf }] : []),
    { name: t.losses, cell: (score) => <span className="wrapping">{lossesOf(score, messages)}</span> },
  ];
}

export function Scores({ comparison, result }: Found) {
  const { scores, leaderboard } = result;
  const t = useCompareMessages();
  const contender = (score: Score) => <Contender comparison={comparison} index={scores.indexOf(score)} />;
  return (
    <Card title={t.scores} aside={<span className="muted small">{t.intervals("95%")}</span>} flush>
      <Table
        stacks
        label={t.scores}
        columns={[{ name: t.policy, cell: contender }, ...useScoreColumns(result)]}
        items={leaderboard.flatMap(({ policy }) => scores[policy] ?? [])}
        keyOf={(score) => scores.indexOf(score)}
      />
    </Card>
  );
}
