import { useMemo } from "react";
import { useElementSize } from "@/hooks/useElementSize";
import { useMessages } from "@/i18n/language";
import { Axes } from "./Axes";
import { Crosshair, Curves } from "./Curves";
import { layOut, type Line, type Sample, type Series } from "./plot";
import { Readout } from "./Readout";
import { useInspection } from "./useInspection";
import "./chart.css";

function Legend({ lines }: { lines: Line[] }) {
  const t = useMessages();
  return (
    <ul className="chart-legend">
      {lines.map(({ metric, axis }, index) => (
        <li key={metric} className={`series-${index + 1}`}>
          <svg width="20" height="4" aria-hidden>
            <path className="chart-line" d="M1 2H19" />
          </svg>
          <strong>{metric}</strong>
          {lines.length > 1 && (
            <span className="muted">{index === 0 ? t.chart.leftAxis : t.chart.rightAxis}</span>
          )}
          {axis.logarithmic && <span className="muted">{t.chart.logarithmic}</span>}
        </li>
      ))}
    </ul>
  );
}

/** One or two metrics over episodes, each on an axis of its own. */
export function LineChart({ samples, series }: { samples: readonly Sample[]; series: readonly Series[] }) {
  const t = useMessages();
  const [frame, size] = useElementSize();
  const plot = useMemo(() => layOut(samples, series, size), [samples, series, size]);
  const { sample, handlers } = useInspection(samples, plot);
  const label = t.chart.label(series.map(({ metric }) => metric).join(", "));
  return (
    <div className="chart">
      <Legend lines={plot.lines} />
      <div ref={frame} className="chart-frame" role="figure" aria-label={label} tabIndex={0} {...handlers}>
        {size.width > 0 && (
          <svg width={size.width} height={size.height} aria-hidden>
            <Axes plot={plot} />
            <Curves plot={plot} />
            {sample && <Crosshair plot={plot} episode={sample.episode} />}
          </svg>
        )}
        <div aria-live="polite">{sample && <Readout plot={plot} sample={sample} />}</div>
      </div>
    </div>
  );
}
