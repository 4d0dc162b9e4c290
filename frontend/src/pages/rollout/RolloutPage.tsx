import { useParams, useSearchParams } from "react-router";
import { readRolloutAddress } from "@/api/links";
import type { RolloutAddress } from "@/api/types";
import { Failure, RetryButton } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { LoadedGame } from "@/components/player/LoadedGame";
import { useGame } from "@/hooks/queries";
import { useMessages } from "@/i18n/language";
import { GameView } from "./GameView";
import { RolloutHeader } from "./RolloutHeader";

function RolloutView({ address }: { address: RolloutAddress }) {
  const query = useGame(address);
  const retry = <RetryButton onRetry={query.refetch} busy={query.isFetching} />;
  const game = query.data;
  if (game?.replay)
    return (
      <GameView key={query.dataUpdatedAt} address={address} game={game} replay={game.replay} retry={retry} />
    );
  return (
    <>
      <RolloutHeader address={address} />
      <LoadedGame query={query} />
    </>
  );
}

export function RolloutPage() {
  const t = useMessages().player;
  const [query] = useSearchParams();
  const address = readRolloutAddress(useParams().id ?? "", query);
  if (address) return <RolloutView key={JSON.stringify(address)} address={address} />;
  return (
    <>
      <PageHeader title={t.title} />
      <Failure title={t.failed} detail={t.badAddress} />
    </>
  );
}
