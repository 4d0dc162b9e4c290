import { Gamepad2, Library } from "lucide-react";
import { Link } from "react-router";
import { type DemoSet, demosLink } from "@/api/demos";
import { PLAY_LINK } from "@/api/play";
import { Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { LinkButton } from "@/components/ui/Button";
import { Placeholder } from "@/components/ui/Placeholder";
import { type Column, Table } from "@/components/ui/Table";
import { Time } from "@/components/ui/Time";
import { useDemoSets } from "@/hooks/useDemos";
import { useDemoMessages } from "@/i18n/demos";
import { useMessages } from "@/i18n/language";
import { formatBoard, formatCount } from "@/lib/format";
import { SetActions } from "./SetActions";

function useColumns(): Column<DemoSet>[] {
  const t = useDemoMessages();
  const { fields, common } = useMessages();
  const link = ({ name }: DemoSet) => (
    <Link className="wrapping" to={demosLink(name)}>
      {name}
    </Link>
  );
  const actions = (set: DemoSet) => (
    <span className="row">
      <SetActions small set={set} />
    </span>
  );
  return [
    { name: t.name, cell: link },
    { name: fields.size, cell: ({ size }) => formatBoard(size) },
    { name: t.games, end: true, cell: ({ game_count }) => formatCount(game_count) },
    { name: fields.steps, end: true, cell: ({ steps }) => formatCount(steps) },
    { name: fields.wins, end: true, cell: ({ wins }) => formatCount(wins) },
    { name: fields.created, end: true, cell: ({ created_at_ms }) => <Time ms={created_at_ms} /> },
    { name: common.actions, unnamed: true, end: true, cell: actions },
  ];
}

export function DemosPage() {
  const t = useDemoMessages();
  const [{ nav }, columns] = [useMessages(), useColumns()];
  return (
    <>
      <PageHeader title={nav.demos} subtitle={t.subtitle}>
        <LinkButton icon={Gamepad2} to={PLAY_LINK}>
          {nav.play}
        </LinkButton>
      </PageHeader>
      <Loaded query={useDemoSets()}>
        {(sets) => (
          <div className="card">
            {sets.length > 0 ? (
              <Table stacks label={nav.demos} columns={columns} items={sets} keyOf={({ name }) => name} />
            ) : (
              <Placeholder icon={Library} title={t.none} detail={t.noneHelp} />
            )}
          </div>
        )}
      </Loaded>
    </>
  );
}
