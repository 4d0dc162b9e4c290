import { Link } from "react-router";
import { phaseFileUrl } from "@/api/downloads";
import type { Run } from "@/api/history";
import { historyLink, type Place } from "@/api/links";
import { phaseName, trialIn } from "@/api/phases";
import type { PhaseAddress } from "@/api/types";
import { ShippedBadge } from "@/components/training/Origin";
import { ChangedPlugIns, TeacherHelpLine } from "@/components/training/RunNotes";
import { Entries, Settings } from "@/components/training/Settings";
import { Card } from "@/components/ui/Card";
import { Command } from "@/components/ui/Command";
import { DownloadButton } from "@/components/ui/DownloadButton";
import { Fact, Facts } from "@/components/ui/Facts";
import { useHistoryMessages } from "@/i18n/history";
import { useMessages } from "@/i18n/language";
import { useSettingMessages } from "@/i18n/settings";
import { formatCount, formatTime, NO_VALUE } from "@/lib/format";
import { parseWhole } from "@/lib/numbers";

interface RunProps {
  address: PhaseAddress;
  run: Run;
}

function Caveats({ run: { unbroken_episode, repeat_of } }: { run: Run }) {
  const t = useHistoryMessages();
  return (
    <p className="muted small">
      {unbroken_episode !== null && t.sameWeights(formatCount(unbroken_episode))}{" "}
      {repeat_of && t.repeats[`${repeat_of.matched}`]}
    </p>
  );
}

function ReproduceCard({ address, run }: RunProps) {
  const t = useHistoryMessages();
  const { fields, controls } = useMessages();
  const files = (
    <div className="row">
      <DownloadButton small url={phaseFileUrl(address, "run.json")} name="run.json" />
      {run.has_parent_file && (
        <DownloadButton small url={phaseFileUrl(address, "parent.pt")} name="parent.pt" hint={t.parent} />
      )}
    </div>
  );
  return (
    <Card title={t.reproduce} aside={files}>
      <Facts>
        <Fact name={controls.recipe}>{run.recipe}</Fact>
        <Fact name={t.algorithm}>{run.algorithm}</Fact>
        <Fact name={fields.seed}>{run.seed}</Fact>
        <Fact name={t.network}>{run.network}</Fact>
        <Fact name={t.device}>{run.device ?? NO_VALUE}</Fact>
        <Fact name={t.threads}>{formatCount(run.threads)}</Fact>
        <Fact name={t.rounds}>{formatCount(run.rounds)}</Fact>
        <Fact name={t.started}>{formatTime(run.created_at_ms)}</Fact>
      </Facts>
      <Command label={t.repeat}>{run.repeat_command}</Command>
      <Caveats run={run} />
    </Card>
  );
}

/** A trial's checkpoint may have no stage, but its name has the trial and the board. */
function placeOf({ name, stage_id, phase }: Run["ancestry"][number]): Place | undefined {
  const trial = trialIn(name)?.trial;
  const size = trial ? parseWhole(name.slice(trial.length).split("/")[1]) : stage_id;
  return size === null ? undefined : { stage_id: size, phase, trial };
}

function Ancestor({ ancestor }: { ancestor: Run["ancestry"][number] }) {
  const { name, present, shipped, recipe, seed } = ancestor;
  const place = placeOf(ancestor);
  const { fields } = useMessages();
  return (
    <li>
      <span className="mono">{present && place ? <Link to={historyLink(place)}>{name}</Link> : name}</span>
      <span className="muted small">
        {[recipe, seed !== null && `${fields.seed} ${seed}`].filter(Boolean).join(" · ")}{" "}
        {shipped && <ShippedBadge />}
      </span>
    </li>
  );
}

function AncestryCard({ address, run }: RunProps) {
  const t = useHistoryMessages();
  return (
    <Card title={t.ancestry}>
      <ol className="ancestry">
        <li>
          <strong className="mono">{phaseName(address)}</strong>
          <span className="muted small">{run.ancestry.length > 0 ? t.thisRun : t.noParent}</span>
        </li>
        {run.ancestry.map((ancestor, index) => (
          <Ancestor key={index} ancestor={ancestor} />
        ))}
      </ol>
      <TeacherHelpLine help={run.teacher_help} />
    </Card>
  );
}

function PlugInsCard({ address, run }: RunProps) {
  const t = useMessages().plugIns;
  const source = (
    <DownloadButton small url={phaseFileUrl(address, "plugins.json")} name="plugins.json" hint={t.source} />
  );
  return (
    <Card title={t.title} aside={source}>
      <Facts>
        {run.plug_ins.map(({ kind, name, file, line }) => (
          <Fact key={`${kind} ${name}`} name={t.kinds[kind] ?? kind} note={`${file}:${line}`}>
            {name}
          </Fact>
        ))}
      </Facts>
    </Card>
  );
}

/** All that decided how a phase trained. */
export function RunCards({ address, run }: RunProps) {
  const t = useHistoryMessages();
  const { fields } = useMessages();
  const { meaning } = useSettingMessages();
  const settings = run.settings.map((setting) => ({
    ...setting,
    meaning: meaning(setting.meaning),
    change: setting.value === setting.default ? undefined : t.byRecipe(setting.default),
  }));
  return (
    <>
      <ChangedPlugIns names={run.changed_plug_ins} />
      <div className="run-cards">
        <ReproduceCard address={address} run={run} />
        <AncestryCard address={address} run={run} />
        <Card title={t.versions}>
          <Entries entries={Object.entries(run.versions).map(([key, value]) => ({ key, value }))} />
        </Card>
      </div>
      {run.plug_ins.length > 0 && <PlugInsCard address={address} run={run} />}
      <Card title={fields.settings}>
        <Settings settings={settings} />
      </Card>
    </>
  );
}
