import type { ReactNode } from "react";
import { Axes } from "./Axes";
import { Crosshair } from "./Curves";
import type { Plot, Sample } from "./plot";
import { useInspection } from "./useInspection";
import "./chart.css";

interface FrameProps {
  measure: (element: HTMLElement | null) => void;
  label: string;
  /** The name of the horizontal axis. */
  across: string;
  plot: Plot;
  /** Where the crosshair can stand. */
  samples: readonly Sample[];
  readOut: (sample: Sample) => ReactNode;
  children: ReactNode;
}

/** What every chart has round its curves: the axes, and a crosshair with its readout on the side that has room. */
export function Frame({ measure, label, across, plot, samples, readOut, children }: FrameProps) {
  const { sample, handlers } = useInspection(samples, plot);
  const left = plot.episodes.scale(sample?.episode ?? 0);
  const side = left > (plot.left + plot.right) / 2 ? "before" : "after";
  return (
    <div ref={measure} className="chart-frame" role="figure" aria-label={label} tabIndex={0} {...handlers}>
      {plot.right > 0 && (
        <svg width="100%" height="100%" aria-hidden>
          <Axes plot={plot} across={across} />
          {children}
          {sample && <Crosshair plot={plot} episode={sample.episode} />}
        </svg>
      )}
      <div aria-live="polite">
        {sample && (
          <div className={`chart-readout figure ${side}`} role="tooltip" style={{ left }}>
            {readOut(sample)}
          </div>
        )}
      </div>
    </div>
  );
}
