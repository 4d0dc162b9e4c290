import { useState } from "react";
import { useElementSize } from "@/hooks/useElementSize";
import { useMessages } from "@/i18n/language";
import { formatInterval, formatMetric, formatPercent } from "@/lib/format";
import { Frame } from "./Frame";
import { bandOf, type Bundle, layOutOverlay, pathOf, stopsOf, valueAt } from "./overlay";
import type { Plot, Sample, Series } from "./plot";
import "./overlay.css";

interface OverlayChartProps {
  bundles: readonly Bundle[];
  series: Series;
  across: string;
  /** Each run is drawn, in place of the mean and its band. */
  singly: boolean;
}

function Swatch({ pen }: Pick<Bundle, "pen">) {
  return (
    <svg className={`pen-sample pen-${pen}`} width="26" height="4" aria-hidden>
      <path className="chart-line" d="M1 2H25" />
    </svg>
  );
}

function Legend(props: {
  bundles: readonly Bundle[];
  hidden: number[];
  onChange: (hidden: number[]) => void;
}) {
  const { bundles, hidden, onChange } = props;
  const toggle = (id: number) =>
    onChange(hidden.includes(id) ? hidden.filter((one) => one !== id) : [...hidden, id]);
  return (
    <ul className="chart-legend">
      {bundles.map(({ id, name, pen }) => (
        <li key={id}>
          <label>
            <input type="checkbox" checked={!hidden.includes(id)} onChange={() => toggle(id)} />
            <Swatch pen={pen} />
            {name}
          </label>
        </li>
      ))}
    </ul>
  );
}

function Strokes({ bundles, plot, singly }: { bundles: readonly Bundle[]; plot: Plot; singly: boolean }) {
  const tracesOf = ({ runs, mean }: Bundle) => (singly ? runs : [mean]);
  return (
    <>
      <path className="chart-faint" d={pathOf(bundles.filter(({ pen }) => !pen).flatMap(tracesOf), plot)} />
      {bundles
        .filter(({ pen }) => pen)
        .map((bundle) => (
          <g key={bundle.id} className={`pen-${bundle.pen}`} data-curve={bundle.name}>
            {!singly && <path className="chart-band" d={bandOf(bundle, plot)} />}
            <path className={singly ? "chart-line thin" : "chart-line"} d={pathOf(tracesOf(bundle), plot)} />
          </g>
        ))}
    </>
  );
}

function Values({ bundles, series, across, at }: OverlayChartProps & { at: number }) {
  const format = series.share ? formatPercent : formatMetric;
  const rows = bundles.map(({ id, name, pen, ...traces }) => {
    const [mean = null, low, high] = [traces.mean, traces.low, traces.high].map((one) => valueAt(one, at));
    if (!pen || mean === null) return null;
    return (
      <div key={id}>
        <dt>
          <Swatch pen={pen} /> {name}
        </dt>
        <dd>
          {format(mean)}{" "}
          {low !== high && (
            <span className="muted">{formatInterval([low ?? mean, high ?? mean], format)}</span>
          )}
        </dd>
      </div>
    );
  });
  return (
    <>
      <strong>{`${across} ${formatMetric(at)}`}</strong>
      <dl>{rows}</dl>
    </>
  );
}

/** One metric of many kinds of run, on one pair of axes. */
export function OverlayChart(props: OverlayChartProps) {
  const { bundles, series, across, singly } = props;
  const label = useMessages().chart.overlay(series.metric, across);
  const [measure, size] = useElementSize();
  const [hidden, setHidden] = useState<number[]>([]);
  const shown = bundles.filter(({ id, pen }) => !(pen && hidden.includes(id)));
  const drawn = shown.flatMap(({ runs, low, high }) => (singly ? runs : [low, high]));
  const plot = layOutOverlay(drawn, series, size);
  const samples = stopsOf(shown.flatMap(({ pen, mean }) => (pen ? [mean] : [])));
  const readOut = ({ episode }: Sample) => <Values {...props} bundles={shown} at={episode} />;
  return (
    <div className="chart overlay">
      <Legend bundles={bundles.filter(({ pen }) => pen)} hidden={hidden} onChange={setHidden} />
      <Frame {...{ measure, label, across, plot, samples, readOut }}>
        <Strokes bundles={shown} plot={plot} singly={singly} />
      </Frame>
    </div>
  );
}
