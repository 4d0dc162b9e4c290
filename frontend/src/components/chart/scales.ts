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

export function episodeAxis(episodes: number[], range: [number, number]): Axis {
  const [first, last] = extent(episodes);
  const scale = scaleLinear(first === last ? [Math.max(first - 1, 0), last + 1] : [first, last], range);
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
  const room = low === high ? Math.abs(low) / 10 || 1 : 0;
  const scale = scaleLinear([low - room, high + room], range).nice(6);
  return { scale, ticks: scale.ticks(6), logarithmic: false };
}

/** Never reaches below nothing or above the whole, as an axis padded round a constant value would. */
export function shareAxis(values: number[], range: [number, number]): Axis {
  const [low, high] = extent(values);
  const scale = scaleLinear(low === high ? [0, 1] : [low, high], range).nice(5);
  return { scale, ticks: scale.ticks(5), logarithmic: false };
}
