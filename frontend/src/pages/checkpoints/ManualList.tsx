import { Clapperboard } from "lucide-react";
import { MANUAL_ROLLOUTS } from "@/api/checkpoints";
import { bestThenNewest } from "@/api/stageFacts";
import type { RolloutItem } from "@/api/types";
import { CutNote, GameCoverage, isCut } from "@/components/player/CutGames";
import { endingColumn, ID_COLUMN, playColumn } from "@/components/training/rolloutColumns";
import { Fact, Facts } from "@/components/ui/Facts";
import { Notice } from "@/components/ui/Notice";
import { Placeholder } from "@/components/ui/Placeholder";
import { type Column, Table } from "@/components/ui/Table";
import { type Messages, useMessages } from "@/i18n/language";
import { formatCount, formatPercent, formatRounded, formatTenths, formatWins } from "@/lib/format";

function columnsOf(t: Messages): Column<RolloutItem>[] {
  return [
    ID_COLUMN,
    {
      name: t.fields.coverage,
      end: true,
      cell: (game) => (isCut(game) ? <GameCoverage game={game} /> : <b>{formatPercent(game.coverage)}</b>),
    },
    { name: t.fields.steps, end: true, cell: ({ steps }) => formatCount(steps) },
    { name: t.fields.length, end: true, cell: ({ length_max }) => formatCount(length_max) },
    endingColumn(t),
    playColumn(t),
  ];
}

function Means({ rollouts }: { rollouts: RolloutItem[] }) {
  const { checkpoints, cut, fields } = useMessages();
  const mean = (field: "coverage" | "steps" | "length_max") =>
    rollouts.reduce((sum, item) => sum + item[field], 0) / rollouts.length;
  const ended = rollouts.filter((game) => !isCut(game));
  const wins = rollouts.filter(({ coverage }) => coverage === 1).length;
  return (
    <Facts large>
      <Fact name={ended.length < rollouts.length ? cut.meanCoverage : checkpoints.means.coverage}>
        {formatPercent(mean("coverage"))}
      </Fact>
      <Fact name={checkpoints.means.steps}>{formatRounded(mean("steps"))}</Fact>
      <Fact name={checkpoints.means.length}>{formatTenths(mean("length_max"))}</Fact>
      <Fact name={fields.wins}>{formatWins({ wins, games: ended.length })}</Fact>
    </Facts>
  );
}

export function ManualList({ rollouts }: { rollouts: RolloutItem[] }) {
  const t = useMessages();
  const { manual, noManual, noManualHelp, tooFew, tooFewHelp } = t.checkpoints;
  if (rollouts.length === 0)
    return <Placeholder icon={Clapperboard} title={noManual} detail={noManualHelp} />;
  return (
    <>
      <div className="stack inset">
        {rollouts.length < MANUAL_ROLLOUTS && (
          <Notice tone="amber" title={tooFew(rollouts.length)}>
            {tooFewHelp}
          </Notice>
        )}
        <Means rollouts={rollouts} />
        <CutNote games={rollouts} />
      </div>
      <Table
        stacks
        label={manual}
        columns={columnsOf(t)}
        items={bestThenNewest(rollouts)}
        keyOf={(item) => item.rollout_id}
      />
    </>
  );
}
