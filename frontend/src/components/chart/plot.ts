import type { Size } from "@/hooks/useElementSize";
import { type Axis, episodeAxis, shareAxis, valueAxis } from "./scales";

/** One episode's metrics. Any of them may be absent. */
export interface Sample {
  episode: number;
  [metric: string]: unknown;
}

export type Side = "left" | "right";

export interface Series {
  metric: string;
  mayBeLogarithmic?: boolean;
  /** Its values lie from 0 to 1, and are shown as percentages. */
  share?: boolean;
  /** Shown in place of the metric's name. */
  title?: string;
  /** By default the first series has the left axis, and the second the right. */
  side?: Side;
}

export interface Line extends Series {
  side: Side;
  axis: Axis;
  points: { episode: number; x: number; y: number }[];
}

export interface Plot {
  left: number;
  right: number;
  top: number;
  bottom: number;
  episodes: Axis;
  lines: Line[];
}

const AXIS_ROOM = 58;

export function valueOf(sample: Sample, metric: string): number | null {
  const value = sample[metric];
  return typeof value === "number" && Number.isFinite(value) ? value : null;
}

function knownOf({ metric }: Series, samples: readonly Sample[]) {
  return samples.flatMap((sample) => {
    const value = valueOf(sample, metric);
    return value === null ? [] : [{ episode: sample.episode, value }];
  });
}

/** Shares that are read against one another get the whole range, so that a flat 100% looks like one. */
function axisOf(together: readonly Series[], samples: readonly Sample[], range: [number, number]): Axis {
  const values = together.flatMap((series) => knownOf(series, samples).map(({ value }) => value));
  if (together[0]?.share) return shareAxis(together.length > 1 ? [0, 1] : values, range);
  return valueAxis(values, range, together[0]?.mayBeLogarithmic);
}

export function layOut(samples: readonly Sample[], series: readonly Series[], { width, height }: Size): Plot {
  const placed = series.map((own, index) => ({ ...own, side: own.side ?? (index ? "right" : "left") }));
  const right = width - (placed.some(({ side }) => side === "right") ? AXIS_ROOM : 16);
  const box = { left: AXIS_ROOM, right, top: 10, bottom: height - 44 };
  const numbers = samples.map(({ episode }) => episode);
  const episodes = episodeAxis(numbers, [box.left, box.right]);
  const lines = placed.map((own) => {
    const together = placed.filter(({ side }) => side === own.side);
    const axis = axisOf(together, samples, [box.bottom, box.top]);
    const points = knownOf(own, samples).map(({ episode, value }) => ({
      episode,
      x: episodes.scale(episode),
      y: axis.scale(value),
    }));
    return { ...own, axis, points };
  });
  return { ...box, episodes, lines };
}

export function nearestSample(samples: readonly Sample[], episode: number): Sample | undefined {
  const gap = (sample: Sample) => Math.abs(sample.episode - episode);
  return samples.toSorted((one, other) => gap(one) - gap(other))[0];
}
