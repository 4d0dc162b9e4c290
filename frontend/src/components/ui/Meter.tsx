import { formatPercent } from "@/lib/format";
import { clamp } from "@/lib/numbers";
import "./surfaces.css";

/** A bar for a share that is also written beside it; with a label, it stands alone as a progress bar. */
export function Meter({ share, label }: { share: number; label?: string }) {
  const percent = clamp(share, 0, 1) * 100;
  const meaning = label
    ? { role: "progressbar", "aria-label": label, "aria-valuenow": Math.round(percent) }
    : { "aria-hidden": true };
  return (
    <span className="meter" {...meaning}>
      <span style={{ width: `${percent}%` }} />
    </span>
  );
}

export function Coverage({ share }: { share: number | null | undefined }) {
  return (
    <span className="coverage figure">
      <span>{formatPercent(share)}</span>
      {share != null && <Meter share={share} />}
    </span>
  );
}
