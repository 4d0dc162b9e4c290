import { Clapperboard, Save } from "lucide-react";
import { checkpointsLink } from "@/api/links";
import { currentLabel, currentRollouts } from "@/api/stageFacts";
import type { StageDetail } from "@/api/types";
import { CutNote } from "@/components/player/CutGames";
import { evalColumns } from "@/components/training/rolloutColumns";
import { LinkButton } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Placeholder } from "@/components/ui/Placeholder";
import { Table } from "@/components/ui/Table";
import { useMessages } from "@/i18n/language";
import { unbeatenStart } from "@/i18n/startingWeights";

export function EvalRollouts({ stage }: { stage: StageDetail }) {
  const t = useMessages();
  const rollouts = currentRollouts(stage);
  const best = rollouts.find(({ is_best }) => is_best);
  const unbeaten = unbeatenStart(best, t);
  const place = { stage_id: stage.stage_id, phase: stage.current_phase };
  const toCheckpoints = rollouts.length > 0 && (
    <LinkButton small icon={Save} to={checkpointsLink(place)}>
      {t.checkpoints.manual}
    </LinkButton>
  );
  return (
    <Card title={t.stage.rollouts} aside={toCheckpoints} flush>
      {unbeaten && <p className="inset muted">{unbeaten}</p>}
      <CutNote games={rollouts} inset />
      {rollouts.length > 0 ? (
        <Table
          stacks
          label={t.stage.rollouts}
          columns={evalColumns(t, currentLabel(stage) ?? "")}
          items={rollouts}
          keyOf={(item) => item.rollout_id}
        />
      ) : (
        <Placeholder icon={Clapperboard} title={t.stage.noRollouts} detail={t.stage.noRolloutsHelp} />
      )}
    </Card>
  );
}
