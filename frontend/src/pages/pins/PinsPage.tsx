import { Pin as PinIcon, PinOff, Save, TriangleAlert } from "lucide-react";
import { checkpointsLink } from "@/api/links";
import { type Pin, removePin, TEACHER } from "@/api/policies";
import { Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { CompareLink } from "@/components/policies/CompareLink";
import { StartFromButton } from "@/components/policies/StartFromButton";
import { Badge } from "@/components/ui/Badge";
import { LinkButton } from "@/components/ui/Button";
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

function Actions({ pin: { name, available } }: { pin: Pin }) {
  const t = usePolicyMessages().pins;
  const { checkpoints } = useMessages();
  return (
    <span className="row">
      {available ? (
        <>
          <CompareLink small policies={[name, TEACHER]} />
          <StartFromButton small policy={name} />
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
    <>
      <span className="mono">{source}</span> {start && <span className="muted small">{start}</span>}
    </>
  );
}

function useColumns(): Column<Pin>[] {
  const t = usePolicyMessages().pins;
  const { fields, common, controls } = useMessages();
  return [
    { name: t.name, cell: ({ name }) => <strong className="wrapping">{name}</strong> },
    { name: t.source, cell: (pin) => <Source pin={pin} /> },
    { name: fields.size, cell: ({ size }) => (size === null ? NO_VALUE : formatBoard(size)) },
    { name: controls.recipe, cell: ({ recipe }) => recipe ?? NO_VALUE },
    { name: fields.coverage, cell: ({ coverage }) => <Coverage share={coverage} /> },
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
    </>
  );
}
