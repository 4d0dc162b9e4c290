import { Layers } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Navigate, useNavigate, useSearchParams } from "react-router";
import { readPhase } from "@/api/links";
import { currentStage } from "@/api/stageFacts";
import type { Phase, PhaseAddress, Stage } from "@/api/types";
import { Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { Placeholder } from "@/components/ui/Placeholder";
import { Select } from "@/components/ui/Select";
import { useBackend } from "@/hooks/useBackend";
import { useMessages } from "@/i18n/language";
import { parseWhole } from "@/lib/numbers";
import { PhaseSwitch } from "./PhaseSwitch";

type LinkTo = (stageId: number, phase: Phase) => string;

function Picker({ stages, address, linkTo }: { stages: Stage[]; address: PhaseAddress; linkTo: LinkTo }) {
  const navigate = useNavigate();
  const ids = [...new Set([...stages.map(({ stage_id }) => stage_id), address.stage_id])];
  const phaseOf = (id: number) => stages.find(({ stage_id }) => stage_id === id)?.current_phase ?? "bc";
  return (
    <div className="row">
      <Select
        label="Stage"
        options={ids}
        value={address.stage_id}
        onChange={(id) => navigate(linkTo(id, phaseOf(id)))}
      />
      <PhaseSwitch value={address.phase} onChange={(phase) => navigate(linkTo(address.stage_id, phase))} />
    </div>
  );
}

/** Writes the defaults into the address, so that the page does not move when training does. */
function ToDefaults({
  stages,
  stageId,
  linkTo,
}: {
  stages: Stage[];
  stageId: number | null;
  linkTo: LinkTo;
}) {
  const t = useMessages();
  const [query] = useSearchParams();
  const stage = stages.find(({ stage_id }) => stage_id === stageId) ?? currentStage(stages);
  if (!stage) return <Placeholder icon={Layers} title={t.stages.empty} />;
  return <Navigate replace to={linkTo(stage.stage_id, readPhase(query) ?? stage.current_phase ?? "bc")} />;
}

interface PhasePageProps {
  title: string;
  subtitle: string;
  linkTo: LinkTo;
  children: (address: PhaseAddress) => ReactNode;
}

/** A page about the one phase of one stage that its address names. */
export function PhasePage({ title, subtitle, linkTo, children }: PhasePageProps) {
  const { stages } = useBackend();
  const [query] = useSearchParams();
  const [stage_id, phase] = [parseWhole(query.get("stage_id")), readPhase(query)];
  const address = stage_id !== null && phase ? { stage_id, phase } : null;
  return (
    <>
      <PageHeader title={title} subtitle={subtitle}>
        {address && <Picker stages={stages.data ?? []} address={address} linkTo={linkTo} />}
      </PageHeader>
      {address ? (
        <Fragment key={`${stage_id}/${phase}`}>{children(address)}</Fragment>
      ) : (
        <Loaded query={stages}>
          {(data) => <ToDefaults stages={data} stageId={stage_id} linkTo={linkTo} />}
        </Loaded>
      )}
    </>
  );
}
