import type { Size } from "@/hooks/useElementSize";
import { type Axis, episodeAxis, shareAxis, valueAxis } from "./scales";

/** One episode's metrics. Any of them may be absent. */
export interface Sample {
  episode: number;
  [metric: string]: unknown;
}

export interface Series {
  metric: string;
  mayBeLogarithmic?: boolean;
  /** Its values lie from 0 to 1, and are shown as percentages. */
  share?: boolean;
}

export interface Line extends Series {
  axis: Axis;
  points: { episode: number; x: number; y: number }[];
}

export interface Plot {
  left: number;
  right: number;
  top: number;
  bottom: number;
  episodes: Axis;
  /** The first line has the left axis, and the second the right. */
  lines: Line[];
}

const AXIS_ROOM = 58;

export function valueOf(sample: Sample, metric: string): number | null {
  const value = sample[metric];
  return typeof value === "number" && Number.isFinite(value) ? value : null;
}

function lineOf(series: Series, samples: readonly Sample[], episodes: Axis, range: [number, number]): Line {
  const known = samples.flatMap((sample) => {
    const value = valueOf(sample, series.metric);
    return value === null ? [] : [{ episode: sample.episode, value }];
  });
  const values = known.map(({ value }) => value);
  const axis = series.share ? shareAxis(values, range) : valueAxis(values, range, series.mayBeLogarithmic);
  const points = known.map(({ episode, value }) => ({
    episode,
    x: episodes.scale(episode),
    y: axis.scale(value),
  }));
  return { ...series, axis, points };
}

export function layOut(samples: readonly Sample[], series: readonly Series[], { width, height }: Size): Plot {
  const right = width - (series.length > 1 ? AXIS_ROOM : 16);
  const box = { left: AXIS_ROOM, right, top: 10, bottom: height - 44 };
  const numbers = samples.map(({ episode }) => episode);
  const episodes = episodeAxis(numbers, [box.left, box.right]);
  const lines = series.map((one) => lineOf(one, samples, episodes, [box.bottom, box.top]));
  return { ...box, episodes, lines };
}

export function nearestSample(samples: readonly Sample[], episode: number): Sample | undefined {
  const gap = (sample: Sample) => Math.abs(sample.episode - episode);
  return samples.toSorted((one, other) => gap(one) - gap(other))[0];
}
