import type { Experiment, Variant } from "@/api/experiments";
import { PENS } from "@/components/chart/overlay";
import { useChoices } from "@/hooks/useChoices";
import { useExperimentMessages } from "@/i18n/experiments";
import { useMessages } from "@/i18n/language";
import { isInDoubt } from "@/pages/compare/verdicts";
import { CHECKPOINTS, describeMeasure, MEASURES } from "./measures";
import { isUnbeaten } from "./variants";

type Key = boolean | number | string | null | undefined;

interface Order {
  id: string;
  name: string;
  keysOf: (variant: Variant) => Key[];
  /** The first press puts the highest first. */
  falls?: boolean;
}

/** A search's confirmation comes first. A variant that cannot be called better comes after those that can. */
function standingOf(variant: Variant): Key[] {
  const { role, failed, win_rate, mean_coverage, steps_to_win } = variant;
  const isSound = win_rate.seeds > 0 && failed === 0 && !isUnbeaten(variant);
  const quickness = (win_rate.mean ?? 0) >= 0.5 ? -(steps_to_win.mean ?? 0) : mean_coverage.mean;
  return [role === "confirmation", isSound, win_rate.mean, quickness];
}

/** What has no value goes last, whichever way the rest runs. */
function compare(ones: Key[], others: Key[], sign: number): number {
  const index = ones.findIndex((one, at) => one !== others[at]);
  const [one, other] = [ones[index], others[index]];
  if (one == null || other == null) return Number(one == null) - Number(other == null);
  if (typeof one !== typeof other) return typeof one === "string" ? 1 : -1;
  return one < other ? -sign : sign;
}

function useOrders({ vary, search }: Experiment): Order[] {
  const t = useExperimentMessages().variants;
  const messages = useMessages();
  const measured = MEASURES.flatMap((measure) =>
    CHECKPOINTS.map((which) => ({
      id: `${which}_${measure}`,
      name: t[which](describeMeasure(measure, messages).name),
      keysOf: (variant: Variant) => [(which === "best" ? variant : variant.last)[measure].mean],
      falls: measure !== "steps_to_win",
    })),
  );
  return [
    { id: "variant", name: t.variant, keysOf: ({ number }) => [number] },
    { id: "standing", name: t.standing, keysOf: standingOf, falls: true },
    ...measured,
    ...Object.keys(search?.over ?? vary).map((id) => ({
      id,
      name: id,
      keysOf: (it: Variant) => [it.settings[id]],
    })),
  ];
}

/** The order of the variants, which the address holds. The table shows it, and the curves' colours follow it. */
export function useOrder(experiment: Experiment) {
  const orders = useOrders(experiment);
  const { read, write } = useChoices();
  const { search, variants, differences } = experiment;
  const isRanked = search || variants.length > PENS || differences.some(({ verdict }) => isInDoubt(verdict));
  const usual = isRanked ? "standing" : "variant";
  const id = read("sort", [usual, ...orders.map((order) => order.id)]);
  const { keysOf, falls = false } = orders.find((order) => order.id === id) as Order;
  const isReversed = read("reverse", ["", "1"]) === "1";
  const sign = falls === isReversed ? 1 : -1;
  return {
    orders,
    id,
    direction: sign > 0 ? ("ascending" as const) : ("descending" as const),
    variants: variants.toSorted((one, other) => compare(keysOf(one), keysOf(other), sign)),
    /** The order that it is in already is reversed. */
    sortBy: (sort: string) => write({ sort, reverse: sort === id && !isReversed ? "1" : null }),
  };
}

export type Ordering = ReturnType<typeof useOrder>;
