import { Clapperboard, TriangleAlert } from "lucide-react";
import type { Checkpoint } from "@/api/types";
import { scoredCoverage } from "@/components/player/CutGames";
import { Card } from "@/components/ui/Card";
import { Hint } from "@/components/ui/Hint";
import { type Column, Table } from "@/components/ui/Table";
import { Time } from "@/components/ui/Time";
import { type Messages, useMessages } from "@/i18n/language";
import { unbeatenStart } from "@/i18n/startingWeights";
import { formatCount } from "@/lib/format";

interface ShelfProps {
  phaseLabel: string;
  type: Checkpoint["type"];
  checkpoints: Checkpoint[];
  picked: string;
  onPick: (id: string) => void;
}

function Flag({ checkpoint: { available, manual_rollout_count } }: { checkpoint: Checkpoint }) {
  const t = useMessages().checkpoints;
  if (available && manual_rollout_count === 0) return null;
  const meaning = available ? t.manual : t.unavailable;
  return (
    <Hint text={meaning}>
      <span className={available ? "flag neutral" : "flag danger"} role="img" aria-label={meaning}>
        {available ? <Clapperboard /> : <TriangleAlert />}
      </span>
    </Hint>
  );
}

function columnsOf(t: Messages, { type, phaseLabel, picked, onPick }: ShelfProps): Column<Checkpoint>[] {
  const choice = (checkpoint: Checkpoint) => (
    <span className="row">
      <input
        type="radio"
        name={type}
        aria-label={t.checkpoints.pick(checkpoint.id)}
        checked={checkpoint.id === picked}
        onChange={() => onPick(checkpoint.id)}
      />
      <span className="mono">{checkpoint.id}</span>
      <Flag checkpoint={checkpoint} />
    </span>
  );
  return [
    { name: "id", cell: choice },
    { name: "phase", cell: () => phaseLabel },
    { name: "episode", end: true, cell: ({ episode }) => formatCount(episode) },
    { name: t.fields.coverage, end: true, cell: (score) => <b>{scoredCoverage(score, t)}</b> },
    { name: t.fields.steps, end: true, cell: ({ step_count }) => formatCount(step_count) },
    {
      name: t.fields.created,
      end: true,
      cell: (one) => <Time ms={one.created_at_ms} />,
    },
  ];
}

export function Shelf(props: ShelfProps) {
  const { type, checkpoints, picked, onPick } = props;
  const t = useMessages();
  const title = t.checkpoints.shelves[type];
  const items = checkpoints.filter((checkpoint) => checkpoint.type === type);
  const unbeaten = type === "best" && unbeatenStart(items[0], t);
  return (
    <Card title={title} flush>
      {unbeaten && <p className="inset muted">{unbeaten}</p>}
      <Table
        label={title}
        columns={columnsOf(t, props)}
        items={items}
        keyOf={({ id }) => id}
        onPick={({ id }) => onPick(id)}
        isPicked={({ id }) => id === picked}
      />
    </Card>
  );
}
