import { Play, Repeat2, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { isLive, loopLink, type LoopRun, removeLoopRun } from "@/api/evolve";
import { Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { Button } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Coverage } from "@/components/ui/Meter";
import { Placeholder } from "@/components/ui/Placeholder";
import { RemoveButton } from "@/components/ui/RemoveButton";
import { type Column, Table } from "@/components/ui/Table";
import { Time } from "@/components/ui/Time";
import { useLoopRuns } from "@/hooks/useLoopRuns";
import { useSlotRefusal } from "@/hooks/useSlotRefusal";
import { useLoopMessages } from "@/i18n/evolve";
import { useMessages } from "@/i18n/language";
import { formatCount, formatReward, NO_VALUE } from "@/lib/format";
import { LoopBadge } from "./LoopBadge";
import { StartLoopDialog } from "./StartLoopDialog";

function Remove({ run }: { run: number }) {
  const t = useLoopMessages();
  return <RemoveButton icon={Trash2} words={t.remove(run)} list="evolve" remove={() => removeLoopRun(run)} />;
}

function useColumns(): Column<LoopRun>[] {
  const t = useLoopMessages();
  const { common } = useMessages();
  return [
    { name: t.runs, cell: ({ run }) => <Link to={loopLink(run)}>{t.run(run)}</Link> },
    {
      name: t.fields.source,
      cell: ({ policy, env }) => <span className="mono">{policy ?? env ?? NO_VALUE}</span>,
    },
    { name: t.fields.status, cell: ({ status }) => <LoopBadge status={status} /> },
    { name: t.fields.episodes, cell: ({ stats }) => formatCount(stats?.episodes), end: true },
    { name: t.fields.before, cell: ({ stats }) => <Coverage share={stats?.unseen_rate_before} /> },
    { name: t.fields.after, cell: ({ stats }) => <Coverage share={stats?.unseen_rate} /> },
    { name: t.fields.returnAfter, cell: ({ stats }) => formatReward(stats?.unseen_return, 1), end: true },
    { name: t.fields.started, cell: ({ created_at_ms }) => <Time ms={created_at_ms ?? 0} />, end: true },
    {
      name: common.actions,
      unnamed: true,
      end: true,
      cell: (one) => !isLive(one) && <Remove run={one.run} />,
    },
  ];
}

function RunTable({ runs }: { runs: LoopRun[] }) {
  const t = useLoopMessages();
  const navigate = useNavigate();
  const columns = useColumns();
  return (
    <Card title={t.runs} flush>
      {runs.length === 0 ? (
        <Placeholder icon={Repeat2} title={t.none} detail={t.noneHelp} />
      ) : (
        <Table
          stacks
          label={t.runs}
          columns={columns}
          items={runs}
          keyOf={({ run }) => run}
          onPick={({ run }) => void navigate(loopLink(run))}
        />
      )}
    </Card>
  );
}

export function LoopRunsPage() {
  const t = useLoopMessages();
  const query = useLoopRuns();
  const refusal = useSlotRefusal();
  const [starting, setStarting] = useState(false);
  return (
    <>
      <PageHeader title={t.title} subtitle={t.subtitle}>
        <Button tone="primary" icon={Play} refusal={refusal} onClick={() => setStarting(true)}>
          {t.start}
        </Button>
      </PageHeader>
      <Loaded query={query}>{(runs) => <RunTable runs={runs} />}</Loaded>
      {starting && <StartLoopDialog onClose={() => setStarting(false)} />}
    </>
  );
}
