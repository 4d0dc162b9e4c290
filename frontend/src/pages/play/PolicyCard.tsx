import { Bot, Flag } from "lucide-react";
import { useState } from "react";
import { ownBest, TEACHER } from "@/api/policies";
import { PolicySelect } from "@/components/policies/PolicySelect";
import { Button } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { stateOf } from "@/game/states";
import { usePolicies } from "@/hooks/usePolicies";
import { useWatchPolicy } from "@/hooks/usePolicyGames";
import { usePlayMessages } from "@/i18n/play";
import { Standing } from "./Rival";
import type { Race } from "./useRace";
import type { Table } from "./useTable";

function HandOver({ table: { game, position, steering }, policy }: { table: Table; policy: string }) {
  const t = usePlayMessages();
  const { watch, busy } = useWatchPolicy();
  const press = () => {
    steering.pause();
    watch({ policy, size: game.size, seed: game.seed, state: stateOf(position) ?? undefined });
  };
  const refusal = position.ending ? t.controls.over : undefined;
  return (
    <Button icon={Bot} busy={busy} hint={t.handOver.hint} refusal={refusal} onClick={press}>
      {t.handOver.label}
    </Button>
  );
}

export function PolicyCard({ table, race }: { table: Table; race: Race }) {
  const t = usePlayMessages().race;
  const policies = usePolicies().data ?? [];
  const [chosen, setChosen] = useState(race.policy);
  const ofThisBoard = policies.filter(({ size }) => size === table.game.size);
  const policy = race.policy ?? chosen ?? ownBest(ofThisBoard)?.name ?? TEACHER;
  const choose = (name: string) => {
    setChosen(name);
    if (race.policy) race.choose(name);
  };
  return (
    <Card title={t.title}>
      <PolicySelect label={t.opponent} policies={policies} value={policy} onChange={choose} />
      <div className="play-form">
        <Button
          icon={Flag}
          aria-pressed={race.policy !== null}
          hint={t.hint}
          onClick={() => race.choose(race.policy ? null : policy)}
        >
          {t.begin}
        </Button>
        <HandOver table={table} policy={policy} />
      </div>
      <Standing race={race} length={table.position.snake.length} />
    </Card>
  );
}
