import { scaleLinear } from "d3-scale";
import "./chart.css";

export interface Estimate {
  mean: number;
  interval: readonly number[] | null;
}

interface IntervalBarProps {
  estimate: Estimate;
  /** The values that the bar must have room for. Bars that are given the same can be read against each other. */
  reach: readonly number[];
  /** Marks zero: a difference whose interval crosses it is not a clear one. */
  zero?: boolean;
}

/** An estimate as a dot on its interval. The figures are always written beside it. */
export function IntervalBar({ estimate: { mean, interval }, reach, zero }: IntervalBarProps) {
  const x = scaleLinear([Math.min(...reach), Math.max(...reach)], [5, 115]);
  const [low = mean, high = mean] = interval ?? [];
  return (
    <svg className="interval-bar" width={120} height={18} aria-hidden>
      <path className="chart-grid" d="M0 9H120" />
      {zero && <path className="chart-crosshair" d={`M${x(0)} 0V18`} />}
      <path className="chart-line" d={`M${x(low)} 5v8m0-4H${x(high)}m0-4v8`} />
      <circle cx={x(mean)} cy={9} r={3.5} fill="currentColor" />
    </svg>
  );
}
