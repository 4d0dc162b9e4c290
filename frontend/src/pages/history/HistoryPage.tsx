import { ChartLine } from "lucide-react";
import { historyLink } from "@/api/links";
import { fetchHistory, fetchRun } from "@/api/history";
import { phaseStatus } from "@/api/stageFacts";
import type { PhaseAddress } from "@/api/types";
import { Loaded } from "@/components/layout/Loaded";
import { PhasePage } from "@/components/training/PhasePage";
import { Untrained } from "@/components/training/Untrained";
import { useFollowed, useListedStage } from "@/hooks/useFollowed";
import { useHistoryMessages } from "@/i18n/history";
import { useMessages } from "@/i18n/language";
import { CurvesCard } from "./CurvesCard";
import { RunCards } from "./RunCards";
import "./history.css";

function NoHistory({ address, label }: { address: PhaseAddress; label: string }) {
  const t = useHistoryMessages();
  return <Untrained address={address} icon={ChartLine} title={t.none(label)} detail={t.noneHelp} />;
}

function Origins({ address }: { address: PhaseAddress }) {
  const run = useFollowed("run", address, fetchRun);
  return <Loaded query={run}>{(loaded) => <RunCards address={address} run={loaded} />}</Loaded>;
}

function PhaseHistory({ address }: { address: PhaseAddress }) {
  const query = useFollowed("history", address, fetchHistory);
  const stage = useListedStage(address);
  const begun = !stage || phaseStatus(stage, address.phase) !== "not_started";
  return (
    <Loaded query={query}>
      {(history) =>
        begun && (history.run_id || history.series.length > 0) ? (
          <>
            <CurvesCard address={address} history={history} stage={stage} />
            <Origins address={address} />
          </>
        ) : (
          <NoHistory address={address} label={history.algorithm} />
        )
      }
    </Loaded>
  );
}

export function HistoryPage() {
  const t = useHistoryMessages();
  const { nav } = useMessages();
  return (
    <PhasePage title={nav.history} subtitle={t.subtitle} linkTo={historyLink}>
      {(address) => <PhaseHistory address={address} />}
    </PhasePage>
  );
}
