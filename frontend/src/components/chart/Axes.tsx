import { formatCount, formatMetric } from "@/lib/format";
import type { Line, Plot } from "./plot";

function ValueAxis({ plot, line, index }: { plot: Plot; line: Line; index: number }) {
  const together = plot.lines.filter(({ side }) => side === line.side);
  const onLeft = line.side === "left";
  if (together[0] !== line || (!onLeft && line.points.length === 0)) return null;
  const x = onLeft ? plot.left - 10 : plot.right + 10;
  const tone = plot.lines.length > 1 && together.length === 1 ? `series-${index + 1}` : "";
  return (
    <g className={`chart-axis ${tone}`} textAnchor={onLeft ? "end" : "start"} data-axis={line.metric}>
      {line.axis.ticks.map((tick) => (
        <g key={tick} transform={`translate(0 ${line.axis.scale(tick)})`}>
          {onLeft && <line className="chart-grid" x1={plot.left} x2={plot.right} />}
          {!onLeft && <line stroke="currentColor" x1={plot.right} x2={plot.right + 5} />}
          <text x={x} dy="0.33em">
            {line.share ? `${formatMetric(tick * 100)}%` : formatMetric(tick)}
          </text>
        </g>
      ))}
    </g>
  );
}

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 4 });
/** From here on, a number that is written out would run into the next. */
const LONG_TICK = 100_000;

export function Axes({ plot, across }: { plot: Plot; across: string }) {
  const { ticks } = plot.episodes;
  const staysDistinct = new Set(ticks.map(compact.format)).size === ticks.length;
  const format = staysDistinct && ticks.some((tick) => tick >= LONG_TICK) ? compact.format : formatCount;
  return (
    <>
      {plot.lines.map((line, index) => (
        <ValueAxis key={line.metric} plot={plot} line={line} index={index} />
      ))}
      <g className="chart-axis" textAnchor="middle" transform={`translate(0 ${plot.bottom})`}>
        <line className="chart-floor" x1={plot.left} x2={plot.right} />
        {ticks.map((tick) => (
          <text key={tick} x={plot.episodes.scale(tick)} y={20}>
            {format(tick)}
          </text>
        ))}
        <text x={(plot.left + plot.right) / 2} y={40}>
          {across}
        </text>
      </g>
    </>
  );
}
