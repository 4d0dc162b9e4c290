import { Clapperboard, Save } from "lucide-react";
import { checkpointsLink } from "@/api/links";
import { currentRollouts } from "@/api/stageFacts";
import type { RolloutItem, StageDetail } from "@/api/types";
import { endingColumn, ID_COLUMN, playColumn } from "@/components/training/rolloutColumns";
import { LinkButton } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Coverage } from "@/components/ui/Meter";
import { Placeholder } from "@/components/ui/Placeholder";
import { type Column, Table } from "@/components/ui/Table";
import { Time } from "@/components/ui/Time";
import type { Messages } from "@/i18n/en";
import { useMessages } from "@/i18n/language";
import { unbeatenStart } from "@/i18n/startingWeights";
import { formatCount, formatReward } from "@/lib/format";

function columnsOf(t: Messages): Column<RolloutItem>[] {
  return [
    ID_COLUMN,
    { name: "phase", cell: ({ phase }) => phase.toUpperCase() },
    { name: t.fields.coverage, cell: ({ coverage }) => <Coverage share={coverage} /> },
    endingColumn(t),
    { name: t.fields.steps, end: true, cell: ({ steps }) => formatCount(steps) },
    { name: t.fields.length, end: true, cell: ({ length_max }) => formatCount(length_max) },
    { name: t.fields.reward, end: true, cell: ({ reward_total }) => formatReward(reward_total) },
    {
      name: t.fields.created,
      end: true,
      cell: (item) => <Time ms={item.created_at_ms} />,
    },
    playColumn(t),
  ];
}

export function EvalRollouts({ stage }: { stage: StageDetail }) {
  const t = useMessages();
  const rollouts = currentRollouts(stage);
  const unbeaten = unbeatenStart(
    rollouts.find(({ is_best }) => is_best),
    t,
  );
  const toCheckpoints = rollouts.length > 0 && (
    <LinkButton small icon={Save} to={checkpointsLink(stage.stage_id, stage.current_phase)}>
      {t.checkpoints.manual}
    </LinkButton>
  );
  return (
    <Card title={t.stage.rollouts} aside={toCheckpoints} flush>
      {unbeaten && <p className="inset muted">{unbeaten}</p>}
      {rollouts.length > 0 ? (
        <Table
          stacks
          label={t.stage.rollouts}
          columns={columnsOf(t)}
          items={rollouts}
          keyOf={(item) => item.rollout_id}
        />
      ) : (
        <Placeholder icon={Clapperboard} title={t.stage.noRollouts} detail={t.stage.noRolloutsHelp} />
      )}
    </Card>
  );
}
