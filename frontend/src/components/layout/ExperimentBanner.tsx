import { Link } from "react-router";
import { isLive } from "@/api/experiments";
import { experimentLink } from "@/api/links";
import { useExperiments } from "@/hooks/useExperiments";
import { useExperimentMessages } from "@/i18n/experiments";

/** An experiment holds the training slot too, so every page says when one runs. */
export function ExperimentBanner() {
  const t = useExperimentMessages();
  const live = useExperiments().data?.find(isLive);
  if (!live) return null;
  return (
    <div className="banner accent">
      <div className="page-width">
        <span className="live-dot" />
        <strong role="status">{t.banner}</strong>
        <Link className="breaking" to={experimentLink(live.number)}>
          {live.name}
        </Link>
        <span className="small figure">{t.progress(live.trials_ended, live.trial_count)}</span>
      </div>
    </div>
  );
}
