import type { Found, Pair } from "@/api/comparisons";
import { estimateColumn } from "@/components/chart/estimateColumn";
import { Card } from "@/components/ui/Card";
import { type Column, Table } from "@/components/ui/Table";
import { useCompareMessages } from "@/i18n/compare";
import { useMessages } from "@/i18n/language";
import { formatDifference, formatPoints } from "@/lib/format";
import { Letter, letterOf } from "./Contender";
import { PairChooser } from "./PairChooser";
import { isRanked } from "./useChoice";
import { leaderOf } from "./verdicts";

interface DifferencesProps extends Found {
  picked: Pair;
  onPick: (index: number) => void;
}

function listedPairs({ result, picked }: DifferencesProps): Pair[] {
  return isRanked(result) ? [picked] : result.pairs;
}

function PairCell({ pair, ...props }: DifferencesProps & { pair: Pair }) {
  const t = useCompareMessages();
  const { picked, onPick } = props;
  const pairs = listedPairs(props);
  return (
    <span className="row">
      {pairs.length > 1 && (
        <input
          type="radio"
          name="pair"
          aria-label={t.watchPair(letterOf(pair.first), letterOf(pair.second))}
          checked={pair === picked}
          onChange={() => onPick(pairs.indexOf(pair))}
        />
      )}
      <Letter index={pair.first} />−<Letter index={pair.second} />
    </span>
  );
}

function useColumns(props: DifferencesProps): Column<Pair>[] {
  const t = useCompareMessages();
  const { fields } = useMessages();
  const difference = (
    name: string,
    field: "win_rate" | "steps_to_win" | "coverage",
    format: (value: number) => string = formatPoints,
  ) => estimateColumn(listedPairs(props), { name, estimateOf: (pair) => pair[field], format, zero: true });
  const verdictOf = (pair: Pair) => (
    <strong>{t.briefly[pair.verdict.key]?.(letterOf(leaderOf(pair, pair.coverage.mean)))}</strong>
  );
  return [
    { name: t.pair, cell: (pair) => <PairCell {...props} pair={pair} /> },
    difference(t.inPoints(fields.winRate), "win_rate"),
    difference(t.whereBothWon, "steps_to_win", formatDifference),
    difference(t.inPoints(fields.coverage), "coverage"),
    { name: t.wonBy, cell: (pair) => [pair.both_won, pair.only_first_won, pair.only_second_won].join(" / ") },
    { name: t.verdict, cell: verdictOf },
  ];
}

export function Differences(props: DifferencesProps) {
  const t = useCompareMessages();
  const { result, picked } = props;
  const pairs = listedPairs(props);
  const level = t.intervals(`${Number((result.confidence * 100).toFixed(isRanked(result) ? 3 : 2))}%`);
  const columns = useColumns(props);
  const keyOf = (pair: Pair) => pairs.indexOf(pair);
  const choice = pairs.length > 1 && {
    onPick: (pair: Pair) => props.onPick(pairs.indexOf(pair)),
    isPicked: (pair: Pair) => pair === picked,
  };
  return (
    <Card
      title={t.differences}
      aside={<span className="muted small">{result.pairs.length > 1 ? t.widened(level) : level}</span>}
      flush
    >
      {isRanked(result) && <PairChooser {...props} pair={picked} />}
      <Table stacks label={t.differences} columns={columns} items={pairs} keyOf={keyOf} {...choice} />
    </Card>
  );
}
