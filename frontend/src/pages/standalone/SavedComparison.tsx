import { useSearchParams } from "react-router";
import type { Found } from "@/api/comparisons";
import { comparedGameLink } from "@/api/links";
import { hasComparedGame } from "@/api/pages";
import { contents } from "@/api/standalone";
import { useCompareMessages } from "@/i18n/compare";
import { useMessages } from "@/i18n/language";
import { useStandaloneMessages } from "@/i18n/standalone";
import { ComparisonPage } from "@/pages/compare/ComparisonPage";
import { Contender } from "@/pages/compare/Contender";
import { useComparison } from "@/pages/compare/useComparisons";
import { ResultCards } from "./ResultCards";

function Cards({ comparison, result, query }: Found & { query: URLSearchParams }) {
  const t = useStandaloneMessages();
  const { ending } = useMessages().player;
  const gamesOf = (policy: number) =>
    (result.outcomes[policy]?.end_reasons ?? []).flatMap((reason, game) => {
      const address = { comparison_id: comparison.id, policy, game };
      if (!hasComparedGame(address)) return [];
      return { label: `${t.game(game + 1)} · ${ending[reason]}`, to: comparedGameLink(address, query) };
    });
  const contestants = result.leaderboard.map(({ policy }) => ({
    id: policy,
    name: <Contender comparison={comparison} index={policy} />,
    games: gamesOf(policy),
  }));
  return (
    <ResultCards heading={useCompareMessages().policy} contestants={contestants} note={t.comparedGames} />
  );
}

export function SavedComparison() {
  const [query] = useSearchParams();
  const { data } = useComparison(contents().id);
  return (
    <>
      <ComparisonPage />
      {data?.result && !query.has("policy") && <Cards comparison={data} result={data.result} query={query} />}
    </>
  );
}
