import type { Means, Trial } from "@/api/experiments";
import { estimateColumn } from "@/components/chart/estimateColumn";
import type { Estimate } from "@/components/chart/IntervalBar";
import { useExperimentMessages } from "@/i18n/experiments";
import { type Messages, useMessages } from "@/i18n/language";
import { formatPercent, formatTenths } from "@/lib/format";

export const MEASURES = ["win_rate", "mean_coverage", "steps_to_win"] as const satisfies (keyof Means)[];
export const CHECKPOINTS = ["best", "last"] as const;

export type Measure = (typeof MEASURES)[number];
type Which = (typeof CHECKPOINTS)[number];

export function describeMeasure(measure: Measure, { fields }: Messages) {
  const names = { win_rate: fields.winRate, mean_coverage: fields.coverage, steps_to_win: fields.stepsToWin };
  return { name: names[measure], format: measure === "steps_to_win" ? formatTenths : formatPercent };
}

/** One checkpoint's figure, with its interval over games. */
export function estimateIn(score: Trial["score"], measure: Measure): Estimate | null {
  if (!score) return null;
  if (measure === "win_rate") return { mean: score.win_rate, interval: score.win_rate_interval };
  if (measure === "mean_coverage") return { mean: score.mean_coverage, interval: null };
  const { mean_steps_to_win: mean, steps_to_win_interval: interval } = score;
  return mean === null ? null : { mean, interval };
}

/** A column for each measure of the best checkpoint, and beside it that of the last. */
export function useMeasureColumns<Item>(
  estimateOf: (item: Item, measure: Measure, which: Which) => Estimate | null,
) {
  const t = useExperimentMessages().variants;
  const messages = useMessages();
  return MEASURES.flatMap((measure) => {
    const { name, format } = describeMeasure(measure, messages);
    return CHECKPOINTS.map((which) => {
      const own = (item: Item) => estimateOf(item, measure, which);
      const column = estimateColumn([], { name: t[which](name), estimateOf: own, format, plain: true });
      return { ...column, id: `${which}_${measure}` };
    });
  });
}
