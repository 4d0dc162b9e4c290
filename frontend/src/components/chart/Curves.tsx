import { useId } from "react";
import type { Line, Plot } from "./plot";

/** With more points than this, a dot on each would hide the line. */
const MOST_DOTS = 40;

function Shade({ line, path, floor }: { line: Line; path: string; floor: number }) {
  const id = useId();
  return (
    <>
      <linearGradient id={id} x2="0" y2="1">
        <stop stopColor="currentColor" stopOpacity={0.2} />
        <stop offset={1} stopColor="currentColor" stopOpacity={0.01} />
      </linearGradient>
      <path d={`${path}V${floor}H${line.points[0]?.x}Z`} fill={`url(#${id})`} />
    </>
  );
}

function Curve({ plot, line, index }: { plot: Plot; line: Line; index: number }) {
  const { points, metric } = line;
  if (points.length === 0) return null;
  const path = `M${points.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join("L")}`;
  return (
    <g className={`series-${index + 1}`}>
      {plot.lines.length === 1 && <Shade line={line} path={path} floor={plot.bottom} />}
      <path className="chart-line" d={path} data-metric={metric} />
      {points.slice(points.length > MOST_DOTS ? -1 : 0).map(({ episode, x, y }) => (
        <circle key={episode} cx={x} cy={y} r={3} fill="currentColor" />
      ))}
    </g>
  );
}

export function Curves({ plot }: { plot: Plot }) {
  return plot.lines.map((line, index) => <Curve key={line.metric} plot={plot} line={line} index={index} />);
}

export function Crosshair({ plot, episode }: { plot: Plot; episode: number }) {
  const x = plot.episodes.scale(episode);
  return (
    <>
      <line className="chart-crosshair" x1={x} x2={x} y1={plot.top} y2={plot.bottom} />
      {plot.lines.map(({ metric, points }, index) => {
        const point = points.find((candidate) => candidate.episode === episode);
        return (
          point && (
            <circle key={metric} className={`chart-dot series-${index + 1}`} cx={x} cy={point.y} r={5} />
          )
        );
      })}
    </>
  );
}
