import { RefreshCw, TriangleAlert, Unplug } from "lucide-react";
import { Link } from "react-router";
import { stageLink } from "@/api/links";
import { currentLabel } from "@/api/stageFacts";
import type { Stage } from "@/api/types";
import { ActivityMeter } from "@/components/training/ActivityMeter";
import { Button } from "@/components/ui/Button";
import { useBackend } from "@/hooks/useBackend";
import { useToasts } from "@/hooks/useToasts";
import { useMessages } from "@/i18n/language";
import { ExperimentBanner } from "./ExperimentBanner";
import { LoopBanner } from "./LoopBanner";

function ErrorBar() {
  const t = useMessages();
  const { stages } = useBackend();
  const { show } = useToasts();
  const retry = async () => {
    const { isError } = await stages.refetch();
    if (isError) show({ tone: "danger", title: t.backend.stillDown });
  };
  return (
    <div className="banner danger" role="alert">
      <div className="page-width">
        <Unplug />
        <strong>{t.backend.down}</strong>
        <span>{t.backend.advice}</span>
        <Button icon={RefreshCw} busy={stages.isFetching} onClick={retry}>
          {t.common.retry}
        </Button>
      </div>
    </div>
  );
}

function SilenceBar() {
  const t = useMessages().backend;
  return (
    <div className="banner amber" role="alert">
      <div className="page-width">
        <Unplug />
        <strong>{t.silent}</strong>
        <span>{t.stillTrying}</span>
      </div>
    </div>
  );
}

function RunBanner({ stage }: { stage: Stage }) {
  const { stage_id, probe } = stage;
  const t = useMessages().training;
  const alive = probe.effective_training;
  return (
    <div className={alive ? "banner accent" : "banner amber"}>
      <div className="page-width">
        {alive ? <span className="live-dot" /> : <TriangleAlert />}
        <strong role="status">{alive ? t.banner : t.crashed}</strong>
        <Link to={stageLink(stage_id)}>
          Stage {stage_id} · {currentLabel(stage)}
        </Link>
        {alive && <ActivityMeter probe={probe} />}
      </div>
    </div>
  );
}

/** What every page must say. While the back end is down, nothing is known of a run, so nothing is claimed. */
export function Banners() {
  const { down, silent, stages } = useBackend();
  if (down) return <ErrorBar />;
  if (silent) return <SilenceBar />;
  const runs = stages.data?.filter(({ probe }) => probe.effective_training || probe.stale_running);
  return (
    <>
      {runs?.map((stage) => (
        <RunBanner key={stage.stage_id} stage={stage} />
      ))}
      <LoopBanner />
      <ExperimentBanner />
    </>
  );
}
