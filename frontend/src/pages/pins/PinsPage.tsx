import { Pin as PinIcon, PinOff, Save, TriangleAlert } from "lucide-react";
import { checkpointsLink } from "@/api/links";
import { type Pin, pinUrl, removePin, TEACHER } from "@/api/policies";
import { Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { scoredCoverage } from "@/components/player/CutGames";
import { AssistedBadge } from "@/components/policies/AssistedBadge";
import { CompareLink } from "@/components/policies/CompareLink";
import { StartFromButton } from "@/components/policies/StartFromButton";
import { Badge } from "@/components/ui/Badge";
import { LinkButton } from "@/components/ui/Button";
import { DownloadButton } from "@/components/ui/DownloadButton";
import { Coverage } from "@/components/ui/Meter";
import { Placeholder } from "@/components/ui/Placeholder";
import { RemoveButton } from "@/components/ui/RemoveButton";
import { type Column, Table } from "@/components/ui/Table";
import { Time } from "@/components/ui/Time";
import { usePins } from "@/hooks/usePolicies";
import { useMessages } from "@/i18n/language";
import { usePolicyMessages } from "@/i18n/policies";
import { startingWeights } from "@/i18n/startingWeights";
import { formatBoard, formatWins, NO_VALUE } from "@/lib/format";

const FILE_TYPES = { checkpoint: ".pt", onnx: ".onnx", sb3: ".zip", python: ".pyz", program: ".bot" };

function Actions({ pin: { name, form, available } }: { pin: Pin }) {
  const t = usePolicyMessages().pins;
  const { checkpoints } = useMessages();
  return (
    <span className="row">
      {available ? (
        <>
          {form === "checkpoint" && <StartFromButton small policy={name} />}
          <CompareLink small policies={[name, TEACHER]} />
          {form !== "built_in" && (
            <DownloadButton small url={pinUrl(name)} name={FILE_TYPES[form]} hint={t.file} />
          )}
        </>
      ) : (
        <Badge tone="danger" icon={TriangleAlert}>
          {checkpoints.unavailable}
        </Badge>
      )}
      <RemoveButton icon={PinOff} words={t.unpin(name)} list="pins" remove={() => removePin(name)} />
    </span>
  );
}

function Source({ pin: { source, episode } }: { pin: Pin }) {
  const start = startingWeights(episode, useMessages());
  return (
    <span className="wrapping">
      <span className="mono parts">
        {source.split(/(?<=\/)/).map((part, index) => (
          <span key={index}>{part}</span>
        ))}
      </span>{" "}
      {start && <span className="muted small">{start}</span>}
    </span>
  );
}

function Form({ pin: { form, recipe, algorithm, assisted } }: { pin: Pin }) {
  const t = usePolicyMessages();
  const method = [recipe, algorithm].filter(Boolean).join(" · ");
  return (
    <span className="wrapping">
      {t.forms[form]} {method && <span className="muted small">{method}</span>}{" "}
      {assisted && <AssistedBadge />}
    </span>
  );
}

function useColumns(): Column<Pin>[] {
  const t = usePolicyMessages().pins;
  const messages = useMessages();
  const { fields, common } = messages;
  return [
    { name: t.name, cell: ({ name }) => <strong className="wrapping">{name}</strong> },
    { name: t.source, cell: (pin) => <Source pin={pin} /> },
    { name: t.form, cell: (pin) => <Form pin={pin} /> },
    { name: fields.size, cell: ({ size }) => (size === null ? NO_VALUE : formatBoard(size)) },
    {
      name: fields.coverage,
      cell: (pin) => (pin.games_cut ? scoredCoverage(pin, messages) : <Coverage share={pin.coverage} />),
    },
    { name: fields.wins, end: true, cell: formatWins },
    { name: t.when, end: true, cell: ({ created_at_ms }) => <Time ms={created_at_ms} /> },
    { name: common.actions, unnamed: true, end: true, cell: (pin) => <Actions pin={pin} /> },
  ];
}

function PinTable({ pins }: { pins: Pin[] }) {
  const t = usePolicyMessages().pins;
  const { nav } = useMessages();
  const columns = useColumns();
  return (
    <div className="card">
      {pins.length > 0 ? (
        <Table stacks label={nav.pins} columns={columns} items={pins} keyOf={({ name }) => name} />
      ) : (
        <Placeholder icon={PinIcon} title={t.none} detail={t.noneHelp} />
      )}
    </div>
  );
}

export function PinsPage() {
  const t = usePolicyMessages().pins;
  const { nav } = useMessages();
  const query = usePins();
  return (
    <>
      <PageHeader title={nav.pins} subtitle={t.subtitle}>
        <LinkButton icon={Save} to={checkpointsLink()}>
          {t.choose}
        </LinkButton>
      </PageHeader>
      <Loaded query={query}>{(pins) => <PinTable pins={pins} />}</Loaded>
      <p className="muted small">
        {t.own} · <code className="mono">pin add bot.py:act &quot;my bot&quot;</code>
      </p>
    </>
  );
}
