import { FlaskConical, Plus } from "lucide-react";
import { Link, useNavigate, useSearchParams } from "react-router";
import type { ExperimentItem } from "@/api/experiments";
import { experimentLink, newExperimentLink } from "@/api/links";
import { Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { LinkButton } from "@/components/ui/Button";
import { Placeholder } from "@/components/ui/Placeholder";
import { type Column, Table } from "@/components/ui/Table";
import { Time } from "@/components/ui/Time";
import { useExperiments } from "@/hooks/useExperiments";
import { useFormMessages } from "@/i18n/experimentForm";
import { useExperimentMessages } from "@/i18n/experiments";
import { useMessages } from "@/i18n/language";
import { formatBoard, NO_VALUE } from "@/lib/format";
import { Flag, RunBadge } from "./Badges";
import { Remove } from "./Controls";
import { ExperimentForm } from "./form/ExperimentForm";
import "./experiments.css";

function Name({ item: { number, name, note, design, last_error } }: { item: ExperimentItem }) {
  return (
    <span className="wrapping">
      <Link to={experimentLink(number)}>{name}</Link>
      <span className="first-line muted small">{design ? note : last_error}</span>
    </span>
  );
}

function Standing({ item }: { item: ExperimentItem }) {
  return (
    <span className="flags">
      <RunBadge status={item.status} />
      <Flag flag="failed" count={item.trials_failed} total={item.trial_count} />
    </span>
  );
}

function useColumns(): Column<ExperimentItem>[] {
  const t = useExperimentMessages();
  const { boards } = useFormMessages();
  const { fields, common } = useMessages();
  const varied = ({ vary, search }: ExperimentItem) =>
    Object.keys(search?.over ?? vary).join(", ") || NO_VALUE;
  return [
    { name: t.name, cell: (item) => <Name item={item} /> },
    { name: fields.status, cell: (item) => <Standing item={item} /> },
    { name: t.trials, cell: (item) => `${item.trials_ended}/${item.trial_count}` },
    { name: boards, cell: ({ design }) => design?.sizes.map(formatBoard).join(", ") ?? NO_VALUE },
    { name: t.varies, cell: (item) => <span className="wrapping mono">{varied(item)}</span> },
    { name: fields.created, end: true, cell: ({ created_at_ms }) => <Time ms={created_at_ms ?? 0} /> },
    { name: common.actions, unnamed: true, end: true, cell: (item) => <Remove item={item} /> },
  ];
}

function List({ items }: { items: ExperimentItem[] }) {
  const t = useExperimentMessages();
  const { nav } = useMessages();
  const navigate = useNavigate();
  const columns = useColumns();
  const open = ({ number }: ExperimentItem) => void navigate(experimentLink(number));
  return (
    <div className="card">
      {items.length === 0 ? (
        <Placeholder icon={FlaskConical} title={t.none} detail={t.noneHelp} />
      ) : (
        <Table
          stacks
          label={nav.experiments}
          columns={columns}
          items={items}
          keyOf={(it) => it.number}
          onPick={open}
        />
      )}
    </div>
  );
}

export function ExperimentsPage() {
  const t = useExperimentMessages();
  const { title } = useFormMessages();
  const like = useSearchParams()[0].get("new");
  return (
    <>
      <PageHeader title={useMessages().nav.experiments} subtitle={t.subtitle}>
        {like === null && (
          <LinkButton tone="primary" icon={Plus} to={newExperimentLink()}>
            {title}
          </LinkButton>
        )}
      </PageHeader>
      <Loaded query={useExperiments()}>
        {(items) => (
          <>
            {like !== null && (
              <ExperimentForm key={like} like={items.find((it) => String(it.number) === like)} />
            )}
            <List items={items} />
          </>
        )}
      </Loaded>
    </>
  );
}
