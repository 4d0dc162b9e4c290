import { useParams, useSearchParams } from "react-router";
import { readRolloutAddress } from "@/api/links";
import { ApiError } from "@/api/client";
import type { RolloutAddress } from "@/api/types";
import { Failure, Loaded, RetryButton } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { useGame } from "@/hooks/queries";
import { useMessages } from "@/i18n/language";
import { GameView } from "./GameView";
import { RolloutHeader } from "./RolloutHeader";

function RolloutView({ address }: { address: RolloutAddress }) {
  const t = useMessages().player;
  const query = useGame(address);
  const retry = <RetryButton onRetry={query.refetch} busy={query.isFetching} />;
  const game = query.data;
  if (game?.replay)
    return <GameView key={query.dataUpdatedAt} game={game} replay={game.replay} retry={retry} />;
  const damaged = query.error instanceof ApiError && query.error.reason === "damaged_file";
  return (
    <>
      <RolloutHeader address={address} />
      <Loaded query={query} failureTitle={damaged ? t.incomplete : t.failed}>
        {() => (
          <Failure title={t.incomplete} detail={t.incompleteAt("0")}>
            {retry}
          </Failure>
        )}
      </Loaded>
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
