/** The geometry of many curves of one metric, each with horizontal positions of its own. */

import type { Size } from "@/hooks/useElementSize";
import { layOut, type Plot, type Sample, type Series } from "./plot";

export interface Trace {
  x: readonly number[];
  values: readonly number[];
}

/** The runs of one kind: their mean, the band round it, and each alone. */
export interface Bundle {
  id: number;
  name: string;
  /** Which colour and dashes it has, from 1. With none it is drawn faintly, and not read out. */
  pen?: number;
  mean: Trace;
  low: Trace;
  high: Trace;
  runs: Trace[];
}

export const PENS = 8;
const MOST_STOPS = 200;

export function layOutOverlay(traces: readonly Trace[], series: Series, size: Size): Plot {
  // Only the corners decide the axes.
  const corners = traces.flatMap(({ x, values }) => [
    { episode: Math.min(...x), [series.metric]: Math.min(...values) },
    { episode: Math.max(...x), [series.metric]: Math.max(...values) },
  ]);
  const plot = layOut(
    corners.filter(({ episode }) => Number.isFinite(episode)),
    [series],
    size,
  );
  return { ...plot, lines: plot.lines.map((line) => ({ ...line, points: [] })) };
}

function pointsOf({ x, values }: Trace, { episodes, lines: [line] }: Plot): string[] {
  return x.map(
    (at, index) => `${episodes.scale(at).toFixed(1)},${line?.axis.scale(values[index] ?? 0).toFixed(1)}`,
  );
}

/** The closing move of no length makes a dot of a trace with one point. */
export function pathOf(traces: readonly Trace[], plot: Plot): string {
  return traces.map((trace) => (trace.x.length > 0 ? `M${pointsOf(trace, plot).join("L")}h0` : "")).join("");
}

export function bandOf({ low, high }: Bundle, plot: Plot): string {
  const outline = [...pointsOf(high, plot), ...pointsOf(low, plot).reverse()];
  return outline.length > 0 ? `M${outline.join("L")}Z` : "";
}

/** Where the crosshair can stand: wherever a trace has a point, or at a spread of those places. */
export function stopsOf(traces: readonly Trace[]): Sample[] {
  const all = [...new Set(traces.flatMap(({ x }) => x))].sort((one, other) => one - other);
  const stride = Math.ceil(all.length / MOST_STOPS);
  return all.filter((_, index) => (all.length - 1 - index) % stride === 0).map((episode) => ({ episode }));
}

/** The value of the line as it is drawn, or null beyond its ends. */
export function valueAt({ x, values }: Trace, at: number): number | null {
  const index = x.findLastIndex((one) => one <= at);
  const [from, to, value, next] = [x[index], x[index + 1], values[index], values[index + 1]];
  if (from === undefined || value === undefined) return null;
  if (from === at) return value;
  return to === undefined || next === undefined ? null : value + ((next - value) * (at - from)) / (to - from);
}
