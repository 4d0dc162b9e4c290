import type { ExperimentRequest } from "@/api/experiments";
import { useSlotRefusal } from "@/hooks/useSlotRefusal";
import { formatDuration } from "@/i18n/duration";
import { useFormMessages } from "@/i18n/experimentForm";
import { useMessages } from "@/i18n/language";
import type { Plan } from "./draft";
import { useEstimate } from "./useEstimate";
import { useExplainField } from "./useExplainField";

function useTime(request: ExperimentRequest | null) {
  const t = useFormMessages().estimate;
  const messages = useMessages();
  const explain = useExplainField();
  const { estimate, failure } = useEstimate(request);
  if (failure) return <p className="problem">{`${t.failed}: ${explain(failure)}`}</p>;
  if (estimate?.seconds == null) {
    return <p className="muted">{estimate?.job.status === "queued" ? messages.common.queued : t.timing}</p>;
  }
  return (
    <p>
      {t.time(formatDuration(estimate.seconds, messages), estimate.phases)} {request?.trials && t.pruning}
    </p>
  );
}

/** How many trials a plan has and how long they will take, or what is wrong with it. `name` is the one to ask under. */
export function Workload({ plan, name, starting }: { plan: Plan; name: string; starting: boolean }) {
  const t = useFormMessages();
  // Timing beside a run would slow that down, and give a false figure.
  const refusal = useSlotRefusal();
  const time = useTime("request" in plan && !refusal && !starting ? { ...plan.request, name } : null);
  return (
    <div className="workload" role="status">
      {"fault" in plan ? (
        <p className="problem">{plan.fault}</p>
      ) : (
        <>
          <p>
            <strong>{t.count.trials(plan.trials)}</strong> <span className="muted">{plan.sum}</span>
          </p>
          {starting ? (
            <p className="muted">{t.starting}</p>
          ) : refusal ? (
            <p className="muted">{refusal}</p>
          ) : (
            time
          )}
        </>
      )}
    </div>
  );
}
