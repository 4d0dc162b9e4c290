import { Layers } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Navigate, useNavigate, useSearchParams } from "react-router";
import { findTrial } from "@/api/experiments";
import { readPhase, readTrial } from "@/api/links";
import { phaseName, phaseTitle, trialIn } from "@/api/phases";
import { currentStage } from "@/api/stageFacts";
import type { PhaseAddress, Stage } from "@/api/types";
import { Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { Placeholder } from "@/components/ui/Placeholder";
import { Select } from "@/components/ui/Select";
import { useBackend } from "@/hooks/useBackend";
import { useExperiment } from "@/hooks/useExperiments";
import { useTrialTrail } from "@/hooks/useTrialTrail";
import { useMessages } from "@/i18n/language";
import { parseWhole } from "@/lib/numbers";
import { PhaseSwitch } from "./PhaseSwitch";

type LinkTo = (address: PhaseAddress) => string;

function Picker({ stages, address, linkTo }: { stages: Stage[]; address: PhaseAddress; linkTo: LinkTo }) {
  const navigate = useNavigate();
  const ids = [...new Set([...stages.map(({ stage_id }) => stage_id), address.stage_id])];
  const algorithm = stages.find(({ stage_id }) => stage_id === address.stage_id)?.algorithm ?? "RL";
  const phaseOf = (id: number) => stages.find(({ stage_id }) => stage_id === id)?.current_phase ?? "bc";
  return (
    <div className="row">
      <Select
        label="Stage"
        options={ids}
        value={address.stage_id}
        onChange={(id) => navigate(linkTo({ stage_id: id, phase: phaseOf(id) }))}
      />
      <PhaseSwitch
        algorithm={algorithm}
        value={address.phase}
        onChange={(phase) => navigate(linkTo({ ...address, phase }))}
      />
    </div>
  );
}

function TrialPicker({ number, address, linkTo }: { number: number; address: PhaseAddress; linkTo: LinkTo }) {
  const navigate = useNavigate();
  const { data } = useExperiment(number);
  const phases = (data && findTrial(data, address.trial ?? ""))?.trial.phases ?? [];
  const links = new Map(phases.map((one) => [linkTo({ ...one, trial: address.trial }), phaseTitle(one)]));
  if (!links.has(linkTo(address))) return null;
  const nameOf = (link: string) => links.get(link) ?? "";
  return (
    <Select
      label="Phase"
      options={[...links.keys()]}
      value={linkTo(address)}
      nameOf={nameOf}
      onChange={navigate}
    />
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
  const phase = readPhase(query) ?? stage.current_phase ?? "bc";
  return <Navigate replace to={linkTo({ stage_id: stage.stage_id, phase })} />;
}

interface PhasePageProps {
  title: string;
  subtitle: string;
  linkTo: LinkTo;
  children: (address: PhaseAddress) => ReactNode;
}

/** A page about the one phase of a stage or a trial that its address names. */
export function PhasePage({ title, subtitle, linkTo, children }: PhasePageProps) {
  const { stages } = useBackend();
  const [query] = useSearchParams();
  const [stage_id, phase] = [parseWhole(query.get("stage_id")), readPhase(query)];
  const address = stage_id !== null && phase ? { stage_id, phase, trial: readTrial(query) } : null;
  const number = trialIn(address?.trial)?.number;
  return (
    <>
      <PageHeader title={title} subtitle={subtitle} trail={useTrialTrail(address?.trial)}>
        {address && number && <TrialPicker number={number} address={address} linkTo={linkTo} />}
        {address && !address.trial && <Picker stages={stages.data ?? []} address={address} linkTo={linkTo} />}
      </PageHeader>
      {address ? (
        <Fragment key={phaseName(address)}>{children(address)}</Fragment>
      ) : (
        <Loaded query={stages}>
          {(data) => <ToDefaults stages={data} stageId={stage_id} linkTo={linkTo} />}
        </Loaded>
      )}
    </>
  );
}
