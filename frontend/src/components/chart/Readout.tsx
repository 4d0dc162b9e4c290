import { useMessages } from "@/i18n/language";
import { formatCount, formatMetric, formatPercent } from "@/lib/format";
import { type Plot, type Sample, valueOf } from "./plot";

const BOOKKEEPING = ["episode", "stage_id", "timestamp_ms", "version"];

function metricsOf(sample: Sample, drawn: string[]): [string, number][] {
  const names = new Set([...drawn, "coverage", ...Object.keys(sample)]);
  return [...names].flatMap((name) => {
    const value = valueOf(sample, name);
    return value === null || BOOKKEEPING.includes(name) ? [] : [[name, value]];
  });
}

/** Everything known of one episode. */
export function Readout({ plot, sample }: { plot: Plot; sample: Sample }) {
  const t = useMessages();
  const drawn = plot.lines.map(({ metric }) => metric);
  const shares = ["coverage", ...plot.lines.filter(({ share }) => share).map(({ metric }) => metric)];
  return (
    <>
      <strong>episode {formatCount(sample.episode)}</strong>
      {sample.partial === true && <span className="muted"> · {t.chart.partial}</span>}
      <dl>
        {metricsOf(sample, drawn).map(([name, value]) => (
          <div key={name} className={`series-${drawn.indexOf(name) + 1}`}>
            <dt>{plot.lines[drawn.indexOf(name)]?.title ?? name}</dt>
            <dd>{shares.includes(name) ? formatPercent(value) : formatMetric(value)}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
