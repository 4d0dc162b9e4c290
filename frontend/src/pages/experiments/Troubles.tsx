import type { Experiment, Trial } from "@/api/experiments";
import { trialLink } from "@/api/links";
import { trialIn } from "@/api/phases";
import { Notice } from "@/components/ui/Notice";
import { PageLink } from "@/components/ui/PageLink";
import { useExperimentMessages } from "@/i18n/experiments";
import { useExplain } from "@/i18n/explain";

const MOST_NAMED = 12;
const MOST_CAUSES = 6;

export function useCause() {
  const t = useExperimentMessages().trouble;
  const explain = useExplain();
  // The usual words for a crash are advice about a stage.
  return ({ error }: Trial) => (error?.reason === "crashed" ? t.killed : error ? explain(error) : "");
}

function Cause({ cause, trials }: { cause: string; trials: Trial[] }) {
  const t = useExperimentMessages().trouble;
  return (
    <div>
      <p>{cause}</p>
      <p className="row small">
        {trials.slice(0, MOST_NAMED).map(({ trial }) => (
          <PageLink key={trial} to={trialLink(trial)}>
            {trialIn(trial)?.id}
          </PageLink>
        ))}
        {trials.length > MOST_NAMED && t.more(trials.length - MOST_NAMED)}
      </p>
    </div>
  );
}

/** One cause often fails many trials, so each cause is said once. */
function FailedTrials({ failed }: { failed: Trial[] }) {
  const t = useExperimentMessages().trouble;
  const causeOf = useCause();
  const causes = [...new Set(failed.map(causeOf))].slice(0, MOST_CAUSES);
  const unsaid = failed.filter((trial) => !causes.includes(causeOf(trial))).length;
  return (
    <Notice tone="danger" title={t.trials(failed.length)}>
      {causes.map((cause) => (
        <Cause key={cause} cause={cause} trials={failed.filter((trial) => causeOf(trial) === cause)} />
      ))}
      {unsaid > 0 && <p>{t.more(unsaid)}</p>}
    </Notice>
  );
}

export function Troubles({ experiment }: { experiment: Experiment }) {
  const { status, last_error, variants, trials_ended, trial_count } = experiment;
  const t = useExperimentMessages().trouble;
  const failed = variants.flatMap(({ trials }) => trials.filter((trial) => trial.status === "failed"));
  return (
    <>
      {(status === "failed" || status === "crashed") && (
        <Notice tone="danger" title={t[status]}>
          <p>{last_error}</p>
          {trials_ended < trial_count && <p>{t.advice}</p>}
        </Notice>
      )}
      {failed.length > 0 && <FailedTrials failed={failed} />}
    </>
  );
}
