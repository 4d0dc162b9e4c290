import type { Found } from "@/api/comparisons";
import { EndingBadge } from "@/components/player/EndingBadge";
import { Card } from "@/components/ui/Card";
import { LongTable } from "@/components/ui/LongTable";
import type { Column } from "@/components/ui/Table";
import { FAULTS } from "@/game/types";
import { useCompareMessages } from "@/i18n/compare";
import { useMessages } from "@/i18n/language";
import { formatCount } from "@/lib/format";
import { Contender } from "./Contender";

/** The games that an outside agent lost by giving no move, by cause. */
export function Forfeits({ comparison, result }: Found) {
  const { forfeits: t, policy: who } = useCompareMessages();
  const { numbers } = useMessages();
  const rows = result.scores.flatMap(({ end_reasons, faults }, policy) =>
    FAULTS.filter((cause) => end_reasons[cause]).map((cause) => ({
      policy,
      cause,
      games: end_reasons[cause],
      first: faults?.[cause],
    })),
  );
  if (rows.length === 0) return null;
  const columns: Column<(typeof rows)[number]>[] = [
    { name: who, cell: ({ policy }) => <Contender comparison={comparison} index={policy} /> },
    { name: t.cause, cell: ({ cause }) => <EndingBadge reason={cause} /> },
    { name: numbers.games, cell: ({ games }) => formatCount(games) },
    { name: t.first, unnamed: true, cell: ({ first }) => <span className="wrapping mono">{first}</span> },
  ];
  return (
    <Card title={t.title} flush>
      <p className="muted small card-note">{t.help(comparison.move_seconds)}</p>
      <LongTable stacks label={t.title} columns={columns} items={rows} keyOf={(it) => it.policy + it.cause} />
    </Card>
  );
}
