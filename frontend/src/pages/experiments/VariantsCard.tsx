import { ArrowDownUp } from "lucide-react";
import type { Experiment, Variant } from "@/api/experiments";
import { CompareLink } from "@/components/policies/CompareLink";
import { Badge } from "@/components/ui/Badge";
import { IconButton } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { LongTable } from "@/components/ui/LongTable";
import { Select } from "@/components/ui/Select";
import type { Column } from "@/components/ui/Table";
import { useExperimentMessages } from "@/i18n/experiments";
import { useMessages } from "@/i18n/language";
import { Flag } from "./Badges";
import { useMeasureColumns } from "./measures";
import type { Ordering } from "./useOrder";
import { comparisonOf, labelOf, rivalsOf, titleOf } from "./variants";

export interface VariantsProps {
  experiment: Experiment;
  order: Ordering;
  picked: Variant | undefined;
  onPick: (variant: Variant) => void;
}

function Flags({ variant }: { variant: Variant }) {
  const role = useExperimentMessages().variants.roles[variant.role];
  const total = variant.trials.length;
  return (
    <span className="flags">
      {role && <Badge tone={variant.role === "confirmation" ? "accent" : "neutral"}>{role}</Badge>}
      {(["best_is_start", "collapsed", "failed", "plug_in_changed"] as const).map((flag) => (
        <Flag key={flag} flag={flag} count={variant[flag]} total={total} />
      ))}
      <Flag
        flag="pruned"
        count={variant.trials.filter(({ status }) => status === "pruned").length}
        total={total}
      />
    </span>
  );
}

function Name({ variant, picked, onPick }: VariantsProps & { variant: Variant }) {
  const t = useExperimentMessages();
  return (
    <span className="wrapping">
      <button
        type="button"
        className="variant"
        aria-label={t.variants.pick(titleOf(variant, t))}
        aria-current={variant === picked}
        onClick={() => onPick(variant)}
      >
        <span className="muted">v{variant.number}</span> <strong>{labelOf(variant, t)}</strong>
      </button>
      <Flags variant={variant} />
    </span>
  );
}

function Compare({ variant, experiment, order }: VariantsProps & { variant: Variant }) {
  const trial = variant.trials.find(({ policy }) => policy);
  return (
    trial && <CompareLink small {...comparisonOf(rivalsOf(trial, order.variants), variant, experiment)} />
  );
}

function useColumns(props: VariantsProps): Column<Variant>[] {
  const { order } = props;
  const t = useExperimentMessages().variants;
  const messages = useMessages();
  const sorting = (id: string) => ({
    onSort: () => order.sortBy(id),
    direction: id === order.id ? order.direction : undefined,
  });
  const measured = useMeasureColumns((variant: Variant, measure, which) => {
    const { mean, interval } = (which === "best" ? variant : variant.last)[measure];
    return mean === null ? null : { mean, interval };
  });
  return [
    {
      name: t.variant,
      cell: (variant) => <Name {...props} variant={variant} />,
      sorting: sorting("variant"),
    },
    ...measured.map((column) => ({ ...column, sorting: sorting(column.id) })),
    { name: t.scored, cell: ({ win_rate, trials }) => `${win_rate.seeds}/${trials.length}` },
    {
      name: messages.common.actions,
      unnamed: true,
      end: true,
      cell: (it) => <Compare {...props} variant={it} />,
    },
  ];
}

/** A narrow table has no headings to press, and some orders have no column. */
function Sorter({ order: { orders, id, sortBy } }: { order: Ordering }) {
  const t = useExperimentMessages().variants;
  const names = new Map(orders.map((one) => [one.id, one.name]));
  return (
    <div className="row">
      <Select
        label={t.sortBy}
        options={[...names.keys()]}
        value={id}
        nameOf={(one) => names.get(one) ?? one}
        onChange={sortBy}
      />
      <IconButton label={t.reverse} icon={ArrowDownUp} onClick={() => sortBy(id)} />
    </div>
  );
}

export function VariantsCard(props: VariantsProps) {
  const { order, picked, onPick } = props;
  const t = useExperimentMessages().variants;
  return (
    <Card title={t.title} aside={<Sorter order={order} />} flush>
      <p className="inset muted small">{t.intervals}</p>
      <LongTable
        stacks
        label={t.title}
        columns={useColumns(props)}
        items={order.variants}
        keyOf={({ number }) => number}
        onPick={onPick}
        isPicked={(variant) => variant === picked}
      />
    </Card>
  );
}
