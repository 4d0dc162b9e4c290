import { useQuery } from "@tanstack/react-query";
import { Map as MapIcon } from "lucide-react";
import { useState } from "react";
import { fetchPatterns, type Found, type Pair, type Patterns } from "@/api/comparisons";
import type { Bundle } from "@/components/chart/overlay";
import { OverlayChart } from "@/components/chart/OverlayChart";
import { Loaded } from "@/components/layout/Loaded";
import { Button } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { useCompareMessages } from "@/i18n/compare";
import { useMessages } from "@/i18n/language";
import { STANDALONE } from "@/lib/standalone";
import { letterOf } from "./Contender";
import { DeathMap } from "./DeathMap";

/** The server reads every game for this, so beyond so many steps it waits to be asked. */
const MOST_STEPS_UNASKED = 1_000_000;

type PatternsProps = Found & { pair: Pair };

function FoodCosts({ comparison, sides }: Found & { sides: (Patterns & { policy: number })[] }) {
  const t = useCompareMessages().patterns;
  const { fields } = useMessages();
  const bundles = sides.map(({ policy, foods }, side): Bundle => {
    const mean = { x: foods.map(({ length }) => length), values: foods.map(({ mean_steps }) => mean_steps) };
    const name = `${letterOf(policy)} · ${comparison.policies[policy]}`;
    return { id: policy, name, pen: side + 1, mean, low: mean, high: mean, runs: [] };
  });
  return (
    <div className="stack tight food-costs">
      <h3>{t.cost}</h3>
      {sides.some(({ foods }) => foods.length > 0) ? (
        <OverlayChart bundles={bundles} series={{ metric: t.cost }} across={fields.length} singly={false} />
      ) : (
        <p className="muted">{t.noFood}</p>
      )}
    </div>
  );
}

function BothSides({ pair: { first, second }, ...found }: PatternsProps) {
  const { comparison } = found;
  const read = async (policy: number) => ({ policy, ...(await fetchPatterns(comparison.id, policy)) });
  const query = useQuery({
    queryKey: ["patterns", comparison.id, first, second],
    queryFn: async () => [await read(first), await read(second)],
  });
  return (
    <Loaded query={query}>
      {(sides) => (
        <div className="patterns">
          {sides.map(({ policy, deaths }) => (
            <DeathMap key={policy} comparison={comparison} policy={policy} deaths={deaths} />
          ))}
          <FoodCosts {...found} sides={sides} />
        </div>
      )}
    </Loaded>
  );
}

/** Over all of a pair's games: where each died, and what a food cost it at each length. */
export function PatternsCard(props: PatternsProps) {
  const t = useCompareMessages().patterns;
  const { result, pair } = props;
  const steps = [pair.first, pair.second].flatMap((policy) => result.outcomes[policy]?.steps ?? []);
  const [asked, setAsked] = useState(
    STANDALONE || steps.reduce((sum, one) => sum + one, 0) <= MOST_STEPS_UNASKED,
  );
  const ask = !asked && (
    <Button className="compact" icon={MapIcon} onClick={() => setAsked(true)}>
      {t.ask}
    </Button>
  );
  return (
    <Card title={t.title} aside={ask}>
      {asked ? <BothSides {...props} /> : <p className="muted">{t.slow}</p>}
    </Card>
  );
}
