import { type Found, leaderboardUrl, type Place, type Score } from "@/api/comparisons";
import { Card } from "@/components/ui/Card";
import { DownloadButton } from "@/components/ui/DownloadButton";
import { LongTable } from "@/components/ui/LongTable";
import type { Column } from "@/components/ui/Table";
import { useCompareMessages } from "@/i18n/compare";
import { listSome, NO_VALUE } from "@/lib/format";
import { Contender, letterOf } from "./Contender";
import { useScoreColumns } from "./Scores";

const TIES_LISTED = 6;

function useColumns({ comparison, result }: Found): Column<Place>[] {
  const { scores, leaderboard } = result;
  const t = useCompareMessages().leaderboard;
  const ranked = ({ policy, rank }: Place) => (
    <span className="row ranked">
      <strong className="rank">
        {leaderboard.some((other) => other.rank === rank && other.policy !== policy) && "="}
        {rank}
      </strong>
      <Contender comparison={comparison} index={policy} />
    </span>
  );
  const figures = useScoreColumns(result).map((column) => ({
    ...column,
    cell: ({ policy }: Place) => column.cell(scores[policy] as Score),
  }));
  const ties = ({ tied_with }: Place) => (
    <span className="ties">{listSome(tied_with.map(letterOf), TIES_LISTED, ", ") || NO_VALUE}</span>
  );
  return [{ name: t.rank, cell: ranked }, { name: t.tied, cell: ties }, ...figures];
}

export function Leaderboard(found: Found) {
  const t = useCompareMessages().leaderboard;
  const csv = <DownloadButton small url={leaderboardUrl(found.comparison.id)} name="CSV" />;
  return (
    <Card title={t.title} aside={csv} flush>
      <p className="muted small card-note">{t.help}</p>
      <div className="leaderboard">
        <LongTable
          stacks
          label={t.title}
          columns={useColumns(found)}
          items={found.result.leaderboard}
          keyOf={({ policy }) => policy}
        />
      </div>
    </Card>
  );
}
