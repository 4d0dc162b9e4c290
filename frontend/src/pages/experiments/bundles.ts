/** Turns the server's curves into what the chart draws. */

import type { VariantCurve } from "@/api/experiments";
import { type Bundle, PENS, type Trace } from "@/components/chart/overlay";

function forkOf(one: Trace, other: Trace): number {
  const apart = one.x.findIndex(
    (x, index) => x !== other.x[index] || one.values[index] !== other.values[index],
  );
  return one.x[(apart < 0 ? one.x.length : apart) - 1] ?? 0;
}

/** How far all the variants' trials of each seed run as one, as they do through a BC that they share. */
export function sharedUntil(curves: readonly VariantCurve[]): number {
  const firsts = new Map<number, Trace>();
  const forks = curves.flatMap(({ seeds }) =>
    seeds.flatMap((run) => {
      const first = firsts.get(run.seed);
      if (!first) firsts.set(run.seed, run);
      return first ? [forkOf(first, run)] : [];
    }),
  );
  const fork = Math.min(...forks);
  // Until they have parted, the start is all that there is to see.
  return curves.some(({ x }) => x.some((at) => at > fork)) ? fork : 0;
}

/** The first variants in `order` get the pens, by number, so that a change of order alone swaps no colours. */
export function pensOf(order: readonly number[], picked: number | undefined): Map<number, number> {
  const first = [...new Set([...order.filter((number) => number === picked), ...order])].slice(0, PENS);
  return new Map(first.sort((one, other) => one - other).map((number, index) => [number, index + 1]));
}

/** The curve from `from` onwards, with its horizontal positions counted in `unit`s. */
export function tracesOf(curve: VariantCurve, from: number, unit: number): Omit<Bundle, "id" | "name"> {
  const cut = ({ x, values }: Trace): Trace => ({
    x: x.filter((at) => at >= from).map((at) => at / unit),
    values: values.filter((_, index) => (x[index] ?? 0) >= from),
  });
  const along = (values: number[]) => cut({ x: curve.x, values });
  return {
    mean: along(curve.mean),
    low: along(curve.low),
    high: along(curve.high),
    runs: curve.seeds.map(cut),
  };
}
