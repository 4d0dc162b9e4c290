import { Plus, RotateCcw } from "lucide-react";
import { type FormEvent, useState } from "react";
import { readWhole } from "@/api/ranges";
import { Button } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Segmented } from "@/components/ui/Segmented";
import { WholeField } from "@/components/ui/WholeField";
import { useMessages } from "@/i18n/language";
import { usePlayMessages } from "@/i18n/play";
import { formatBoard } from "@/lib/format";
import { newGame } from "./games";
import { PACES } from "./useSteering";
import type { Table } from "./useTable";

/** The arrows belong to the game again. */
export function releaseKeys(): void {
  (document.activeElement as HTMLElement | null)?.blur();
}

function NewGameForm({ table: { game, open } }: { table: Table }) {
  const t = usePlayMessages().game;
  const [sizeText, setSize] = useState(String(game.size));
  const [seedText, setSeed] = useState("");
  const [size, seed] = [
    readWhole("size", sizeText),
    seedText.trim() ? readWhole("seed", seedText) : undefined,
  ];
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (size === null || seed === null) return;
    open(newGame(size, seed));
    releaseKeys();
  };
  return (
    <form className="play-form" onSubmit={submit} noValidate>
      <WholeField field="size" value={sizeText} onChange={setSize} />
      <WholeField field="seed" value={seedText} onChange={setSeed} placeholder={t.random} />
      <Button type="submit" icon={Plus} refusal={size === null || seed === null ? t.badNumber : undefined}>
        {t.fresh}
      </Button>
      <Button icon={RotateCcw} onClick={() => open(newGame(game.size, game.seed, game.stretches[0]?.start))}>
        {t.again}
      </Button>
    </form>
  );
}

export function GameCard({ table }: { table: Table }) {
  const t = usePlayMessages().game;
  const { fields } = useMessages();
  const { game, steering } = table;
  const about = `${formatBoard(game.size)} · ${fields.seed} ${game.seed}`;
  return (
    <Card title={t.title} aside={<span className="muted small figure">{about}</span>}>
      <NewGameForm key={game.size} table={table} />
      <div className="stack tight">
        <span>{t.pace}</span>
        <Segmented
          label={t.pace}
          options={PACES}
          value={steering.pace}
          onChange={steering.choosePace}
          nameOf={(pace) => (pace === "0" ? t.byKey : pace)}
        />
      </div>
    </Card>
  );
}

export function KeysCard() {
  const t = usePlayMessages().keys;
  const { space } = useMessages().player.keys;
  const keys = { steer: ["↑↓←→", "WASD"], pause: [space], undo: ["Z"], food: ["F"], fresh: ["N"] };
  return (
    <Card title={t.title}>
      <dl className="key-guide play-keys">
        {Object.entries(keys).map(([meaning, caps]) => (
          <div key={meaning}>
            <dt>
              {caps.map((cap) => (
                <kbd key={cap}>{cap}</kbd>
              ))}
            </dt>
            <dd>{t[meaning as keyof typeof keys]}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
