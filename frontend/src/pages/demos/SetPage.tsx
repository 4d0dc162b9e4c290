import { Gamepad2, Library, Trash2 } from "lucide-react";
import { Link, useNavigate, useParams } from "react-router";
import { type DemoGame, type DemoSetDetail, demosLink, removeDemo } from "@/api/demos";
import { playLink } from "@/api/play";
import { Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { GameCoverage } from "@/components/player/CutGames";
import { EndingBadge } from "@/components/player/EndingBadge";
import { LinkButton } from "@/components/ui/Button";
import { LongTable } from "@/components/ui/LongTable";
import { Notice } from "@/components/ui/Notice";
import { Placeholder } from "@/components/ui/Placeholder";
import { RemoveButton } from "@/components/ui/RemoveButton";
import type { Column } from "@/components/ui/Table";
import { Time } from "@/components/ui/Time";
import { useDemoSet } from "@/hooks/useDemos";
import { useDemoMessages } from "@/i18n/demos";
import { useMessages } from "@/i18n/language";
import { formatBoard, formatCount } from "@/lib/format";
import { CloneLinks } from "./CloneLinks";
import { SetActions } from "./SetActions";

function useColumns({ name, games }: DemoSetDetail): Column<DemoGame>[] {
  const t = useDemoMessages();
  const { fields, common } = useMessages();
  const titleOf = (game: DemoGame) => t.game(games.indexOf(game) + 1);
  const removal = (game: DemoGame) => (
    <RemoveButton
      icon={Trash2}
      words={t.removeGame(titleOf(game))}
      list="demo-set"
      remove={() => removeDemo({ name, game_id: game.id })}
    />
  );
  return [
    { name: t.name, cell: (game) => <Link to={demosLink(name, game.id)}>{titleOf(game)}</Link> },
    { name: fields.ending, cell: ({ end_reason }) => <EndingBadge reason={end_reason} /> },
    { name: fields.coverage, cell: (game) => <GameCoverage game={game} /> },
    { name: fields.steps, end: true, cell: ({ steps }) => formatCount(steps) },
    { name: fields.created, end: true, cell: ({ created_at_ms }) => <Time ms={created_at_ms} /> },
    { name: common.actions, unnamed: true, end: true, cell: removal },
  ];
}

function Games({ set }: { set: DemoSetDetail }) {
  const t = useDemoMessages();
  const columns = useColumns(set);
  return (
    <>
      {set.damaged > 0 && <Notice tone="amber" title={t.damaged(set.damaged)} />}
      <CloneLinks set={set.name} />
      <div className="card">
        {set.games.length > 0 ? (
          <LongTable stacks label={set.name} columns={columns} items={set.games} keyOf={({ id }) => id} />
        ) : (
          <Placeholder icon={Library} title={t.noGames} />
        )}
      </div>
    </>
  );
}

export function SetPage() {
  const t = useDemoMessages();
  const [{ nav, fields }, { name = "" }, navigate] = [useMessages(), useParams(), useNavigate()];
  const query = useDemoSet(name);
  const set = query.data;
  const about =
    set &&
    `${formatBoard(set.size)} · ${t.games} ${formatCount(set.game_count)} · ${fields.steps} ${formatCount(set.steps)}`;
  return (
    <>
      <PageHeader title={set?.name ?? name} subtitle={about} trail={[{ name: nav.demos, to: demosLink() }]}>
        {set && (
          <div className="row">
            <LinkButton icon={Gamepad2} to={playLink({ size: set.size, set: set.name })}>
              {t.playMore}
            </LinkButton>
            <SetActions set={set} onRemoved={() => void navigate(demosLink(), { replace: true })} />
          </div>
        )}
      </PageHeader>
      <Loaded query={query}>{(loaded) => <Games set={loaded} />}</Loaded>
    </>
  );
}
