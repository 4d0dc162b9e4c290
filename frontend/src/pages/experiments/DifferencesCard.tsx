import type { Experiment, SeedPair } from "@/api/experiments";
import { estimateColumn } from "@/components/chart/estimateColumn";
import { CompareLink } from "@/components/policies/CompareLink";
import { Card } from "@/components/ui/Card";
import { Hint } from "@/components/ui/Hint";
import { LongTable } from "@/components/ui/LongTable";
import type { Column } from "@/components/ui/Table";
import { useCompareMessages } from "@/i18n/compare";
import { useFormMessages } from "@/i18n/experimentForm";
import { useMessages } from "@/i18n/language";
import { formatDifference, formatPoints } from "@/lib/format";
import { leaderOf } from "@/pages/compare/verdicts";
import { type Wording, wordPair } from "./findings";
import type { Measure } from "./measures";
import { comparisonOf, variantOf } from "./variants";

/** With more variants than this, the server lists only the leader's pairs. */
const ALL_PAIRS_UP_TO = 8;

function Pair({ pair, wording: { experiment, nameOf } }: { pair: SeedPair; wording: Wording }) {
  const variants = [pair.first, pair.second].flatMap((number) => variantOf(experiment, number) ?? []);
  return variants.map((variant, index) => (
    <span key={variant.number} className="wrapping">
      <span className="muted">{`${index > 0 ? "− " : ""}v${variant.number}`}</span> {nameOf(variant)}
    </span>
  ));
}

function Judgement({ pair, wording }: { pair: SeedPair; wording: Wording }) {
  const { key, text } = pair.verdict;
  const leader = leaderOf(pair, pair.mean_coverage.mean);
  return (
    <Hint text={wordPair(pair, wording)}>
      <strong tabIndex={0}>{wording.t.briefly[key]?.(`v${leader}`) ?? text}</strong>
    </Hint>
  );
}

/** The two on the first seed that both were scored on. */
function Compare({ pair, experiment }: { pair: SeedPair; experiment: Experiment }) {
  const [first, second] = [variantOf(experiment, pair.first), variantOf(experiment, pair.second)];
  const names = first?.trials
    .map(({ seed, policy }) => [policy, second?.trials.find((trial) => trial.seed === seed)?.policy ?? null])
    .find((both) => !both.includes(null));
  return first && names && <CompareLink small {...comparisonOf(names, first, experiment)} />;
}

function useColumns(wording: Wording): Column<SeedPair>[] {
  const { experiment } = wording;
  const t = useCompareMessages();
  const { fields, common } = useMessages();
  const difference = (name: string, measure: Measure, format: (value: number) => string = formatPoints) =>
    estimateColumn(experiment.differences, { name, estimateOf: (pair) => pair[measure], format, zero: true });
  return [
    { name: t.pair, cell: (pair) => <Pair pair={pair} wording={wording} /> },
    { name: useFormMessages().seeds, cell: ({ seeds }) => seeds },
    difference(t.inPoints(fields.winRate), "win_rate"),
    difference(t.inPoints(fields.coverage), "mean_coverage"),
    difference(fields.stepsToWin, "steps_to_win", formatDifference),
    { name: t.verdict, cell: (pair) => <Judgement pair={pair} wording={wording} /> },
    {
      name: common.actions,
      unnamed: true,
      end: true,
      cell: (it) => <Compare pair={it} experiment={experiment} />,
    },
  ];
}

export function DifferencesCard({ wording }: { wording: Wording }) {
  const { differences, confidence, variants, search } = wording.experiment;
  const t = useCompareMessages();
  const level = t.widened(t.intervals(`${Number((confidence * 100).toFixed(confidence > 0.999 ? 4 : 2))}%`));
  const isLeaderOnly = !search && variants.length > ALL_PAIRS_UP_TO;
  return (
    <Card title={t.differences} aside={<span className="muted small">{level}</span>} flush>
      <p className="inset muted small">
        {wording.t.paired} {isLeaderOnly && wording.t.leaderOnly}
      </p>
      <LongTable
        stacks
        label={t.differences}
        columns={useColumns(wording)}
        items={differences}
        keyOf={({ first, second }) => `${first} ${second}`}
      />
    </Card>
  );
}
