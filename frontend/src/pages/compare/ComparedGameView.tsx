import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { type Comparison, explainComparedGame } from "@/api/comparisons";
import { comparedGameName } from "@/api/downloads";
import { comparisonLink } from "@/api/links";
import { RetryButton } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { LoadedGame } from "@/components/player/LoadedGame";
import { AssistedBadge } from "@/components/policies/AssistedBadge";
import { useComparedGame } from "./useComparisons";
import { briskSpeed } from "@/hooks/usePlayback";
import { useCompareMessages } from "@/i18n/compare";
import { useMessages } from "@/i18n/language";
import { GameView } from "@/pages/rollout/GameView";

interface ComparedGameProps {
  comparison: Comparison;
  policy: number;
  game: number;
}

function Header({ comparison, policy, game, children }: ComparedGameProps & { children?: ReactNode }) {
  const t = useCompareMessages();
  const { nav } = useMessages();
  const [query] = useSearchParams();
  const back = new URLSearchParams([...query].filter(([name]) => name === "pair" || name === "game"));
  const trail = [
    { name: nav.compare, to: comparisonLink() },
    { name: t.comparison, to: `${comparisonLink(comparison.id)}?${back}` },
  ];
  const badges = comparison.players[policy]?.assisted && <AssistedBadge />;
  return (
    <div className="breaking">
      <PageHeader title={t.gameOf(comparison.policies[policy] ?? "", game + 1)} trail={trail} badges={badges}>
        {children}
      </PageHeader>
    </div>
  );
}

/** One policy's game, in the player. */
export function ComparedGameView(props: ComparedGameProps) {
  const { comparison, policy, game } = props;
  const address = { comparison_id: comparison.id, game, policy };
  const query = useComparedGame(address);
  if (query.data?.replay) {
    return (
      <GameView
        name={{ game: comparedGameName(address) }}
        playedBy={comparison.policies.slice(policy, policy + 1)}
        askWhy={() => explainComparedGame(address)}
        header={(buttons) => <Header {...props}>{buttons}</Header>}
        game={query.data}
        replay={query.data.replay}
        speed={briskSpeed(query.data.summary.steps)}
        retry={<RetryButton onRetry={query.refetch} busy={query.isFetching} />}
      />
    );
  }
  return (
    <>
      <Header {...props} />
      <LoadedGame query={query} />
    </>
  );
}
