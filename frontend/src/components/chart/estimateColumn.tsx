import type { Column } from "@/components/ui/Table";
import { formatInterval, NO_VALUE } from "@/lib/format";
import { type Estimate, IntervalBar } from "./IntervalBar";

interface Measure<Item> {
  name: string;
  estimateOf: (item: Item) => Estimate | null;
  format: (value: number) => string;
  /** It is a difference, and is drawn round zero. */
  zero?: boolean;
  /** Figures only, for a table with no room for the bars. */
  plain?: boolean;
}

/** A column of estimates with their intervals, all drawn to one scale. */
export function estimateColumn<Item>(items: readonly Item[], measure: Measure<Item>): Column<Item> {
  const { name, estimateOf, format, zero, plain } = measure;
  const ends = items.map(estimateOf).flatMap((one) => (one ? [one.mean, ...(one.interval ?? [])] : []));
  const reach = zero ? ends.flatMap((end) => [end, -end]) : ends;
  const cell = (item: Item) => {
    const estimate = estimateOf(item);
    if (!estimate) return NO_VALUE;
    return (
      <span className={plain ? "estimate plain" : "estimate"}>
        {!plain && <IntervalBar estimate={estimate} reach={reach} zero={zero} />}
        <strong>{format(estimate.mean)}</strong>
        <span className="muted small">{formatInterval(estimate.interval, format)}</span>
      </span>
    );
  };
  return { name, cell };
}
