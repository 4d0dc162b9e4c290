import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Play, Square } from "lucide-react";
import { useParams } from "react-router";
import { controlLoop, fetchLoopRun, isLive, type LoopDetail, loopLink } from "@/api/evolve";
import { Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { LostEpisodes } from "@/components/training/LostEpisodes";
import { Button } from "@/components/ui/Button";
import { Notice } from "@/components/ui/Notice";
import { usePolled } from "@/hooks/usePolled";
import { useToasts } from "@/hooks/useToasts";
import { useSlotRefusal } from "@/hooks/useSlotRefusal";
import { useLoopMessages } from "@/i18n/evolve";
import { useExplain } from "@/i18n/explain";
import { formatCount } from "@/lib/format";
import { parseWhole } from "@/lib/numbers";
import { NotFoundPage } from "@/pages/NotFoundPage";
import { LoopBadge } from "./LoopBadge";
import { Curves, ProgressCard, Questions, ResultCard } from "./LoopCards";
import "./evolve.css";

function useControl(run: number) {
  const t = useLoopMessages();
  const explain = useExplain();
  const client = useQueryClient();
  const { show } = useToasts();
  return useMutation({
    mutationFn: (action: "stop" | "resume") => controlLoop(run, action),
    onSuccess: async (changed) => {
      // A poll that left before the command must not land after it.
      await client.cancelQueries({ queryKey: ["evolve-run", run] });
      client.setQueryData(["evolve-run", run], changed);
      void client.invalidateQueries({ queryKey: ["evolve"] });
    },
    onError: (error) => show({ tone: "danger", title: t.refused, detail: explain(error) }),
  });
}

function Control({ run }: { run: LoopDetail }) {
  const t = useLoopMessages();
  const refusal = useSlotRefusal();
  const { mutate, isPending } = useControl(run.run);
  if (run.status === "finished") return null;
  return isLive(run) ? (
    <Button icon={Square} busy={isPending} onClick={() => mutate("stop")}>
      {run.status === "stopping" ? t.skip : t.stop}
    </Button>
  ) : (
    <Button tone="primary" icon={Play} busy={isPending} refusal={refusal} onClick={() => mutate("resume")}>
      {t.resume}
    </Button>
  );
}

function Sections({ run }: { run: LoopDetail }) {
  const t = useLoopMessages();
  return (
    <>
      {run.last_error && (
        <Notice tone="danger" title={t.failed}>
          <p>{run.last_error}</p>
          <LostEpisodes saved={run.stats?.episodes ?? 0} lost={run.lost_episodes} />
        </Notice>
      )}
      {run.stats?.success_test && run.stats.doubtful_endings > 0 && (
        <Notice tone="amber" title={t.doubt}>
          <p>{t.doubtHelp(formatCount(run.stats.doubtful_endings), run.stats.success_test)}</p>
        </Notice>
      )}
      <div className="loop-columns">
        <ProgressCard run={run} />
        <ResultCard run={run} />
      </div>
      {run.metrics.length > 0 && <Curves metrics={run.metrics} />}
      <Questions questions={run.questions} />
    </>
  );
}

function RunView({ number }: { number: number }) {
  const t = useLoopMessages();
  const query = usePolled(["evolve-run", number], () => fetchLoopRun(number));
  const run = query.data;
  return (
    <>
      <PageHeader
        title={t.run(number)}
        trail={[{ name: t.title, to: loopLink() }]}
        badges={run && <LoopBadge status={run.status} />}
      >
        {run && <Control run={run} />}
      </PageHeader>
      <Loaded query={query}>{(loaded) => <Sections run={loaded} />}</Loaded>
    </>
  );
}

export function LoopRunPage() {
  const number = parseWhole(useParams().id);
  return number === null ? <NotFoundPage /> : <RunView key={number} number={number} />;
}
