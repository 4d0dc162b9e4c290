import { Scale, Trash2 } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { type ComparisonItem, isUnderWay, removeComparison } from "@/api/comparisons";
import { comparisonLink } from "@/api/links";
import { Placeholder } from "@/components/ui/Placeholder";
import { RemoveButton } from "@/components/ui/RemoveButton";
import { type Column, Table } from "@/components/ui/Table";
import { Time } from "@/components/ui/Time";
import { useCompareMessages } from "@/i18n/compare";
import { useMessages } from "@/i18n/language";
import { formatBoard, formatCount, listSome } from "@/lib/format";
import { ComparisonBadge } from "./ComparisonBadge";
import { nameStarts } from "./StartsNote";

const NAMES_LISTED = 6;

function Board({ size, starts }: ComparisonItem) {
  const name = nameStarts(starts, useCompareMessages().starts);
  return <span className="wrapping">{formatBoard(size) + (name ? ` · ${name}` : "")}</span>;
}

function useColumns(): Column<ComparisonItem>[] {
  const t = useCompareMessages();
  const { fields, numbers, common } = useMessages();
  const link = ({ id, policies }: ComparisonItem) => (
    <Link className="wrapping" to={comparisonLink(id)}>
      {listSome(policies, NAMES_LISTED, " · ")}
    </Link>
  );
  const removal = (item: ComparisonItem) =>
    !isUnderWay(item) && (
      <RemoveButton
        icon={Trash2}
        words={t.list.remove}
        list="comparisons"
        remove={() => removeComparison(item.id)}
      />
    );
  return [
    { name: t.policies, cell: link },
    { name: fields.size, cell: (item) => <Board {...item} /> },
    { name: numbers.games, end: true, cell: ({ games }) => formatCount(games) },
    { name: fields.status, cell: (item) => <ComparisonBadge comparison={item} /> },
    { name: fields.created, end: true, cell: ({ created_at_ms }) => <Time ms={created_at_ms} /> },
    { name: common.actions, unnamed: true, end: true, cell: removal },
  ];
}

export function ComparisonList({ comparisons }: { comparisons: ComparisonItem[] }) {
  const t = useCompareMessages().list;
  const navigate = useNavigate();
  const columns = useColumns();
  if (comparisons.length === 0) return <Placeholder icon={Scale} title={t.none} detail={t.noneHelp} />;
  return (
    <Table
      stacks
      label={t.title}
      columns={columns}
      items={comparisons}
      keyOf={({ id }) => id}
      onPick={({ id }) => void navigate(comparisonLink(id))}
    />
  );
}
