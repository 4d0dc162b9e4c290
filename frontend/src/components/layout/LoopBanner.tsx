import { Link } from "react-router";
import { isLive, loopLink } from "@/api/evolve";
import { useLoopRuns } from "@/hooks/useLoopRuns";
import { useLoopMessages } from "@/i18n/evolve";

/** The RL Loop holds the training slot too, so every page says when it runs. */
export function LoopBanner() {
  const t = useLoopMessages();
  const live = useLoopRuns().data?.find(isLive);
  if (!live) return null;
  return (
    <div className="banner accent">
      <div className="page-width">
        <span className="live-dot" />
        <strong role="status">{t.banner}</strong>
        <Link to={loopLink(live.run)}>
          {t.run(live.run)} · {live.policy ?? live.env}
        </Link>
      </div>
    </div>
  );
}
