import { useMemo } from "react";
import { useElementSize } from "@/hooks/useElementSize";
import { useMessages } from "@/i18n/language";
import { Curves } from "./Curves";
import { Frame } from "./Frame";
import { layOut, type Line, type Sample, type Series } from "./plot";
import { Readout } from "./Readout";

function Legend({ lines }: { lines: Line[] }) {
  const t = useMessages();
  return (
    <ul className="chart-legend">
      {lines.map(({ metric, title, side, axis }, index) => (
        <li key={metric} className={`series-${index + 1}`}>
          <svg width="20" height="4" aria-hidden>
            <path className="chart-line" d="M1 2H19" />
          </svg>
          <strong>{title ?? metric}</strong>
          {lines.length > 1 && lines.filter((line) => line.side === side).length === 1 && (
            <span className="muted">{t.chart[`${side}Axis`]}</span>
          )}
          {axis.logarithmic && <span className="muted">{t.chart.logarithmic}</span>}
        </li>
      ))}
    </ul>
  );
}

/** A few metrics over episodes, on one axis or two. */
export function LineChart({ samples, series }: { samples: readonly Sample[]; series: readonly Series[] }) {
  const t = useMessages();
  const [measure, size] = useElementSize();
  const plot = useMemo(() => layOut(samples, series, size), [samples, series, size]);
  const readOut = (sample: Sample) => <Readout plot={plot} sample={sample} />;
  const label = t.chart.label(series.map(({ metric, title }) => title ?? metric).join(", "));
  return (
    <div className="chart">
      <Legend lines={plot.lines} />
      <Frame across="episode" {...{ measure, label, plot, samples, readOut }}>
        <Curves plot={plot} />
      </Frame>
    </div>
  );
}
