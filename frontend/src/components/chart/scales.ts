import { scaleLinear, scaleLog, type ScaleContinuousNumeric } from "d3-scale";

export type Scale = ScaleContinuousNumeric<number, number>;

export interface Axis {
  scale: Scale;
  ticks: number[];
  logarithmic: boolean;
}

/** A falling loss flattens into the floor of a linear axis once it spans more than this factor. */
const LOG_SPAN = 15;

function extent(values: number[]): [number, number] {
  return values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 1];
}

/** Over a narrower range, ticks would lie closer than their labels' last digit, and share a label. */
function leastSpan(magnitude: number): number {
  const digits = magnitude < 1e-4 ? 3 : 4;
  const lastDigit = 10 ** (Math.floor(Math.log10(magnitude * 1.01)) + 1 - digits);
  return 6 * Math.min(lastDigit, 1);
}

export function episodeAxis(episodes: number[], range: [number, number]): Axis {
  const [first, last] = extent(episodes);
  if (first === last)
    return { scale: scaleLinear([first - 1, last + 1], range), ticks: [first], logarithmic: false };
  const scale = scaleLinear([first, last], range);
  const count = Math.max(4, Math.floor((range[1] - range[0]) / 90));
  return { scale, ticks: scale.ticks(count).filter(Number.isInteger), logarithmic: false };
}

export function valueAxis(values: number[], range: [number, number], mayBeLogarithmic = false): Axis {
  const [low, high] = extent(values);
  if (mayBeLogarithmic && low > 0 && high / low > LOG_SPAN) {
    const scale = scaleLog([low / 1.3, high * 1.3], range);
    const leads = high / low > 1000 ? "1" : "125";
    const ticks = scale.ticks().filter((tick) => leads.includes(tick.toExponential(0).charAt(0)));
    return { scale, ticks, logarithmic: true };
  }
  const lacking = Math.max(0, leastSpan(Math.max(-low, high)) - (high - low));
  const room = low === high ? Math.abs(low) / 10 || 1 : lacking / 2;
  const scale = scaleLinear([low - room, high + room], range).nice(6);
  return { scale, ticks: scale.ticks(6), logarithmic: false };
}

/** Never reaches below nothing or above the whole, as an axis padded round a constant value would. */
export function shareAxis(values: number[], range: [number, number]): Axis {
  const [low, high] = extent(values);
  const span = Math.max(high - low, leastSpan(high * 100) / 100);
  const scale = scaleLinear(low === high ? [0, 1] : [high - span, high], range).nice(5);
  return { scale, ticks: scale.ticks(5), logarithmic: false };
}
