import { ChartLine, Save } from "lucide-react";
import type { Trial } from "@/api/experiments";
import { checkpointsLink, historyLink } from "@/api/links";
import { phaseTitle, trialIn } from "@/api/phases";
import { fetchEvalRollouts } from "@/api/rollouts";
import { bestThenNewest } from "@/api/stageFacts";
import type { PhaseAddress, RolloutItem } from "@/api/types";
import { Loaded } from "@/components/layout/Loaded";
import { CutNote } from "@/components/player/CutGames";
import { evalColumns } from "@/components/training/rolloutColumns";
import { Badge } from "@/components/ui/Badge";
import { LinkButton } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Table } from "@/components/ui/Table";
import { useFollowed } from "@/hooks/useFollowed";
import { useExperimentMessages } from "@/i18n/experiments";
import { useMessages } from "@/i18n/language";

function Games({ address, algorithm }: { address: PhaseAddress; algorithm: string | null }) {
  const t = useMessages();
  const { noGames } = useExperimentMessages().trial;
  const label = `${t.stage.rollouts} · ${phaseTitle({ ...address, algorithm })}`;
  // A shared phase's games name the trial that holds it. The player should lead back to this one.
  const own = (games: RolloutItem[]) =>
    bestThenNewest(games).map((it) => ({ ...it, trial: address.trial ?? null }));
  return (
    <Loaded query={useFollowed("evals", address, fetchEvalRollouts)}>
      {(games) =>
        games.length > 0 ? (
          <>
            <CutNote games={games} inset />
            <Table
              stacks
              label={label}
              columns={evalColumns(t, algorithm ?? "")}
              items={own(games)}
              keyOf={(it) => it.rollout_id}
            />
          </>
        ) : (
          <p className="table-more muted">{noGames}</p>
        )
      }
    </Loaded>
  );
}

function Links({ address }: { address: PhaseAddress }) {
  const { nav } = useMessages();
  return (
    <>
      <LinkButton small icon={ChartLine} to={historyLink(address)}>
        {nav.history}
      </LinkButton>
      <LinkButton small icon={Save} to={checkpointsLink(address)}>
        {nav.checkpoints}
      </LinkButton>
    </>
  );
}

/** One phase of a trial: its eval games, and the way to the pages that every phase has. */
export function TrialPhaseCard({ trial, phase }: { trial: Trial; phase: Trial["phases"][number] }) {
  const t = useExperimentMessages().trial;
  const { status } = useMessages();
  const address = { stage_id: phase.stage_id, phase: phase.phase, trial: trial.trial };
  const hasBegun = phase.status !== "not_started";
  const aside = (
    <div className="row">
      {phase.trial !== trial.trial && <Badge>{t.shared(trialIn(phase.trial)?.id ?? phase.trial)}</Badge>}
      {hasBegun ? <Links address={address} /> : <Badge>{status.not_started}</Badge>}
    </div>
  );
  return (
    <Card title={phaseTitle(phase)} aside={aside} flush>
      {hasBegun && <Games address={address} algorithm={phase.algorithm} />}
    </Card>
  );
}
