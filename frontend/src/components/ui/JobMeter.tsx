import type { Job } from "@/api/types";
import { useMessages } from "@/i18n/language";
import { Meter } from "./Meter";

/** How far a job has got. It is said to be `doing` its work only once the worker has taken it. */
export function JobMeter({
  job,
  doing,
}: {
  job: Pick<Job, "status" | "progress"> | undefined;
  doing: string;
}) {
  const t = useMessages().common;
  const text = !job || job.status === "queued" ? t.queued : doing;
  return (
    <>
      <p className="muted">{text}</p>
      <Meter share={job?.progress.total ? job.progress.done / job.progress.total : 0} label={text} />
    </>
  );
}
