import { SaveAll, Trash2 } from "lucide-react";
import { Button } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { RemoveButton } from "@/components/ui/RemoveButton";
import { usePlayMessages } from "@/i18n/play";
import { formatBoard, formatCount } from "@/lib/format";
import { type OwnGame, positionOf, stepsOf } from "./games";
import type { Saving } from "./useSaving";
import type { Table } from "./useTable";

function Entry({ game, onOpen }: { game: OwnGame; onOpen: () => void }) {
  const t = usePlayMessages();
  const length = t.race.length(positionOf(game).snake.length);
  const about = [formatBoard(game.size), length, t.race.step(formatCount(stepsOf(game)))].join(" · ");
  return (
    <li className="row spread">
      <span className="small figure">{about}</span>
      <Button className="compact" aria-description={about} onClick={onOpen}>
        {t.aside.open}
      </Button>
    </li>
  );
}

/** The unsaved games that gave way to a new one, or to one that was taken over. */
export function AsideCard({ table: { desk, game, aside, open }, saving }: { table: Table; saving: Saving }) {
  const t = usePlayMessages().aside;
  if (aside.length === 0) return null;
  const fitting = aside.filter(({ size }) => size === game.size).reverse();
  const discard = (
    <RemoveButton icon={Trash2} words={t.discard} list="aside" remove={async () => desk.discardAside()} />
  );
  return (
    <Card title={t.title(aside.length)} aside={discard}>
      <ul className="aside-games">
        {aside.map((one) => (
          <Entry key={one.id} game={one} onOpen={() => open(one)} />
        ))}
      </ul>
      {fitting.length > 0 && (
        <Button
          icon={SaveAll}
          busy={saving.busy}
          refusal={saving.refusal}
          onClick={() => saving.save(fitting)}
        >
          {t.saveAll(formatBoard(game.size))}
        </Button>
      )}
    </Card>
  );
}
