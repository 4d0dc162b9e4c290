import { useMutation } from "@tanstack/react-query";
import { Play, Plus, Square, Trash2 } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { experimentHtmlUrl } from "@/api/downloads";
import {
  controlExperiment,
  type Experiment,
  type ExperimentItem,
  isLive,
  removeExperiment,
  trialsCsvUrl,
} from "@/api/experiments";
import { experimentLink } from "@/api/links";
import { Button } from "@/components/ui/Button";
import { DownloadButton } from "@/components/ui/DownloadButton";
import { HtmlButton } from "@/components/ui/HtmlButton";
import { RemoveButton } from "@/components/ui/RemoveButton";
import { useChangedExperiment } from "@/hooks/useExperiments";
import { useSlotRefusal } from "@/hooks/useSlotRefusal";
import { useToasts } from "@/hooks/useToasts";
import { useFormMessages } from "@/i18n/experimentForm";
import { useExperimentMessages } from "@/i18n/experiments";
import { useExplain } from "@/i18n/explain";
import { STANDALONE } from "@/lib/standalone";
import { AddDialog } from "./form/AddDialog";

function useCommand(number: number) {
  const t = useExperimentMessages().controls;
  const explain = useExplain();
  const { show } = useToasts();
  const changed = useChangedExperiment();
  return useMutation({
    mutationFn: (action: "stop" | "resume") => controlExperiment(number, action),
    onSuccess: (answer, action) => changed(answer, t.done[action]),
    onError: (error, action) => show({ tone: "danger", title: t.failed[action], detail: explain(error) }),
  });
}

function RunControl({ experiment }: { experiment: Experiment }) {
  const { number, status, trials_ended, trial_count, trials_to_retry } = experiment;
  const t = useExperimentMessages().controls;
  const { mutate, isPending } = useCommand(number);
  const resume = { icon: Play, busy: isPending, refusal: useSlotRefusal(), onClick: () => mutate("resume") };
  if (isLive(experiment)) {
    return (
      <Button
        tone="primary"
        icon={Square}
        busy={isPending || status === "stopping"}
        onClick={() => mutate("stop")}
      >
        {t.stop}
      </Button>
    );
  }
  const isRetry = status === "completed" || trials_ended === trial_count;
  if (isRetry && trials_to_retry === 0) return null;
  return (
    <Button tone={isRetry ? "plain" : "primary"} hint={isRetry ? t.retryHint : undefined} {...resume}>
      {isRetry ? t.retry : t.resume}
    </Button>
  );
}

function AddControl({ experiment }: { experiment: Experiment }) {
  const t = useFormMessages().more;
  const [adding, setAdding] = useState(false);
  return (
    <>
      <Button icon={Plus} refusal={useSlotRefusal()} onClick={() => setAdding(true)}>
        {experiment.search ? t.search : t.grid}
      </Button>
      {adding && <AddDialog experiment={experiment} onClose={() => setAdding(false)} />}
    </>
  );
}

export function Remove({ item, onRemoved }: { item: ExperimentItem; onRemoved?: () => void }) {
  const words = useExperimentMessages().remove(item.name);
  const remove = () => removeExperiment(item.number).then(onRemoved);
  return !isLive(item) && <RemoveButton icon={Trash2} words={words} list="experiments" remove={remove} />;
}

export function Controls({ experiment }: { experiment: Experiment }) {
  const navigate = useNavigate();
  const t = useExperimentMessages().controls;
  const csv = <DownloadButton url={trialsCsvUrl(experiment.number)} name="CSV" hint={t.csv} />;
  if (STANDALONE) return csv;
  return (
    <div className="row">
      <RunControl experiment={experiment} />
      {!experiment.is_exhausted && <AddControl experiment={experiment} />}
      {csv}
      <HtmlButton url={experimentHtmlUrl(experiment.number)} />
      <Remove item={experiment} onRemoved={() => navigate(experimentLink(), { replace: true })} />
    </div>
  );
}
