import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { hasPage } from "@/api/pages";
import { contents } from "@/api/standalone";
import { LinkButton } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Command } from "@/components/ui/Command";
import { LongTable } from "@/components/ui/LongTable";
import type { Column } from "@/components/ui/Table";
import { useMessages } from "@/i18n/language";
import { useStandaloneMessages } from "@/i18n/standalone";

/** An entrant or a variant, with a link for each game that it played. */
export interface Contestant {
  id: number;
  name: ReactNode;
  games: { label: string; to: string }[];
}

function GameLinks({ games }: Pick<Contestant, "games">) {
  return (
    <span className="row">
      {games.map(({ label, to }) => (
        <LinkButton key={to} small icon={Play} to={to}>
          {label}
        </LinkButton>
      ))}
    </span>
  );
}

/** What a file adds under a result's own page: the games that came along, and the command. */
export function ResultCards(props: { heading: string; contestants: Contestant[]; note: string }) {
  const t = useStandaloneMessages();
  const { numbers } = useMessages();
  const rows = props.contestants
    .map((row) => ({ ...row, games: row.games.filter(({ to }) => hasPage(to)) }))
    .filter(({ games }) => games.length > 0);
  const columns: Column<Contestant>[] = [
    { name: props.heading, cell: ({ name }) => name },
    { name: numbers.games, unnamed: true, end: true, cell: ({ games }) => <GameLinks games={games} /> },
  ];
  return (
    <>
      {rows.length > 0 && (
        <Card title={t.games} flush>
          <p className="inset muted small">{props.note}</p>
          <LongTable stacks label={t.games} columns={columns} items={rows} keyOf={({ id }) => id} />
        </Card>
      )}
      <Card title={t.repeat}>
        <Command label={t.command}>{contents().command}</Command>
      </Card>
    </>
  );
}
