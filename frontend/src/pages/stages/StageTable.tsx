import { Trash2, TriangleAlert } from "lucide-react";
import { useNavigate } from "react-router";
import { stageLink } from "@/api/links";
import { currentLabel } from "@/api/stageFacts";
import { removeStage } from "@/api/stages";
import type { Stage } from "@/api/types";
import { scoredCoverage } from "@/components/player/CutGames";
import { PhaseBadge, StageBadge } from "@/components/training/StatusBadge";
import { Badge } from "@/components/ui/Badge";
import { LinkButton } from "@/components/ui/Button";
import { Hint } from "@/components/ui/Hint";
import { Coverage } from "@/components/ui/Meter";
import { RemoveButton } from "@/components/ui/RemoveButton";
import { type Column, Table } from "@/components/ui/Table";
import { Time } from "@/components/ui/Time";
import { useExplain } from "@/i18n/explain";
import { type Messages, useMessages } from "@/i18n/language";
import { formatBoard, NO_VALUE } from "@/lib/format";

function Status({ stage }: { stage: Stage }) {
  const t = useMessages();
  const explain = useExplain();
  if (!stage.error) return <StageBadge stage={stage} />;
  return (
    <Hint text={explain(stage.error)}>
      <Badge tone="danger" icon={TriangleAlert} tabIndex={0}>
        {t.stages.unreadable}
      </Badge>
    </Hint>
  );
}

function Actions({ stage }: { stage: Stage }) {
  const { details, remove } = useMessages().stages;
  const id = stage.stage_id;
  return (
    <span className="row stage-actions">
      {!stage.current_phase && !stage.error && (
        <RemoveButton icon={Trash2} words={remove(id)} list="stages" remove={() => removeStage(id)} />
      )}
      <LinkButton small to={stageLink(id)} aria-label={`Stage ${id} ${details}`}>
        {details}
      </LinkButton>
    </span>
  );
}

function columnsOf(t: Messages, stages: Stage[]): Column<Stage>[] {
  const { fields, common } = t;
  const algorithms = stages.filter((stage) => stage.current_phase === "ppo").map((stage) => stage.algorithm);
  return [
    { name: "Stage", cell: ({ stage_id }) => <strong className="stage-name">Stage {stage_id}</strong> },
    { name: fields.size, cell: ({ size }) => formatBoard(size) },
    { name: fields.status, cell: (stage) => <Status stage={stage} /> },
    { name: fields.currentPhase, cell: (stage) => currentLabel(stage) ?? NO_VALUE },
    { name: "BC", cell: (stage) => <PhaseBadge stage={stage} phase="bc" /> },
    {
      name: [...new Set(algorithms)].join(" / ") || "PPO",
      cell: (stage) => <PhaseBadge stage={stage} phase="ppo" />,
    },
    {
      name: fields.lastCoverage,
      cell: ({ last_eval, last_eval_coverage }) =>
        last_eval?.games_cut ? scoredCoverage(last_eval, t) : <Coverage share={last_eval_coverage} />,
    },
    {
      name: fields.updated,
      cell: (stage) => <Time ms={stage.last_activity_at_ms} />,
    },
    {
      name: common.actions,
      unnamed: true,
      end: true,
      cell: (stage) => <Actions stage={stage} />,
    },
  ];
}

export function StageTable({ stages }: { stages: Stage[] }) {
  const t = useMessages();
  const navigate = useNavigate();
  return (
    <div className="stage-table">
      <Table
        stacks
        label={t.nav.stages}
        columns={columnsOf(t, stages)}
        items={stages}
        keyOf={({ stage_id }) => stage_id}
        onPick={({ stage_id }) => navigate(stageLink(stage_id))}
      />
    </div>
  );
}
