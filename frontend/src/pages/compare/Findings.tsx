import { useSearchParams } from "react-router";
import type { Found, Result } from "@/api/comparisons";
import { Verdict } from "@/components/ui/Verdict";
import { useCompareMessages } from "@/i18n/compare";
import { parseWhole } from "@/lib/numbers";
import { Differences } from "./Differences";
import { Scores } from "./Scores";
import { SideBySide } from "./SideBySide";
import { wordWhole } from "./verdicts";

function VerdictCard({ comparison, result }: Found) {
  const t = useCompareMessages();
  return (
    <Verdict finding={result.verdict} words={wordWhole(result, comparison.policies, t)}>
      {result.verdict.key === "too_few_games" ? t.playMore : t.method}
    </Verdict>
  );
}

/** The pair and the game that are shown side by side. The address holds both, counted from 1. */
function useChoice({ pairs, seeds }: Result) {
  const [query, setQuery] = useSearchParams();
  const read = (name: string, count: number) => {
    const number = parseWhole(query.get(name));
    return number && number <= count ? number - 1 : undefined;
  };
  const pairIndex = read("pair", pairs.length) ?? 0;
  const game = read("game", seeds.length) ?? pairs[pairIndex]?.notable_games[0] ?? 0;
  const go = (choice: Record<string, string>) =>
    setQuery(choice, { replace: true, preventScrollReset: true });
  return {
    pair: pairs[pairIndex],
    game,
    choosePair: (index: number) => go({ pair: String(index + 1) }),
    chooseGame: (index: number) => go({ pair: String(pairIndex + 1), game: String(index + 1) }),
  };
}

export function Findings(found: Found) {
  const { pair, game, choosePair, chooseGame } = useChoice(found.result);
  return (
    <>
      <VerdictCard {...found} />
      <Scores {...found} />
      <Differences {...found} picked={pair} onPick={choosePair} />
      {pair && <SideBySide {...found} pair={pair} game={game} onChange={chooseGame} />}
    </>
  );
}
