import type { Probe } from "@/api/types";
import { Meter } from "@/components/ui/Meter";
import { type Messages, useMessages } from "@/i18n/language";
import "./training.css";

function describe({ status, activity }: Probe, { training }: Messages): string {
  if (status === "queued") return training.queued;
  const doing = training.activity[activity ?? "starting"];
  return status === "stopping" ? `${training.stopping} · ${doing}` : doing;
}

/** What a live run is doing, and how far it has got. */
export function ActivityMeter({ probe }: { probe: Probe }) {
  const text = describe(probe, useMessages());
  const share = probe.progress?.total ? probe.progress.done / probe.progress.total : null;
  return (
    <div className="activity figure">
      <span>{text}</span>
      <Meter share={share ?? 0} label={text} />
      <span>{share !== null && `${Math.floor(share * 100)}%`}</span>
    </div>
  );
}
