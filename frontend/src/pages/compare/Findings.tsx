import type { Found } from "@/api/comparisons";
import { Notice } from "@/components/ui/Notice";
import { Verdict } from "@/components/ui/Verdict";
import { useCompareMessages } from "@/i18n/compare";
import { usePolicyMessages } from "@/i18n/policies";
import { Differences } from "./Differences";
import { Forfeits } from "./Forfeits";
import { Leaderboard } from "./Leaderboard";
import { PatternsCard } from "./PatternsCard";
import { Scores } from "./Scores";
import { SideBySide } from "./SideBySide";
import { isRanked, useChoice } from "./useChoice";
import { isInDoubt, wordWhole } from "./verdicts";

function VerdictCard({ comparison, result }: Found) {
  const t = useCompareMessages();
  const { assistedHelp } = usePolicyMessages();
  const method = result.scores.some(({ assisted }) => assisted) ? `${t.sameSeeds} ${assistedHelp}` : t.method;
  return (
    <Verdict finding={result.verdict} words={wordWhole(result, comparison.policies, t)}>
      {result.verdict.key === "too_few_games"
        ? t.playMore
        : isInDoubt(result.verdict)
          ? t.winsInDoubt
          : method}
    </Verdict>
  );
}

export function Findings(found: Found) {
  const { pair, game, choosePair, chooseGame } = useChoice(found.result);
  const t = useCompareMessages();
  const missing = found.result.not_played;
  return (
    <>
      {missing && (
        <Notice tone="amber" title={t.notPlayed}>
          {missing.join(" · ")}
        </Notice>
      )}
      <VerdictCard {...found} />
      {isRanked(found.result) ? <Leaderboard {...found} /> : <Scores {...found} />}
      <Forfeits {...found} />
      {pair && (
        <>
          <Differences {...found} picked={pair} onPick={choosePair} />
          <SideBySide {...found} pair={pair} game={game} onChange={chooseGame} />
          <PatternsCard key={[pair.first, pair.second].join()} {...found} pair={pair} />
        </>
      )}
    </>
  );
}
