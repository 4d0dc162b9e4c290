import { Play } from "lucide-react";
import { useState } from "react";
import { useParams, useSearchParams } from "react-router";
import { ApiError } from "@/api/client";
import { rolloutName } from "@/api/downloads";
import { requestExplanation } from "@/api/evolve";
import { readRolloutAddress, rolloutLink } from "@/api/links";
import { checkpointName } from "@/api/policies";
import type { RolloutAddress } from "@/api/types";
import { Failure, RetryButton } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { LoadedGame } from "@/components/player/LoadedGame";
import { LinkButton } from "@/components/ui/Button";
import { useGame } from "@/hooks/queries";
import { useMessages } from "@/i18n/language";
import { GameView } from "./GameView";
import { RolloutHeader } from "./RolloutHeader";

/** The player writes its game's time into the address. Only another game's time there is a new request. */
function useAddressedGame(address: RolloutAddress) {
  const [asked, setAsked] = useState(address);
  const query = useGame(asked);
  const known = [asked.created_at_ms, ...(query.data ? [query.data.meta.created_at_ms] : [])];
  if (!known.includes(address.created_at_ms)) setAsked(address);
  return query;
}

function Replaced({ address }: { address: RolloutAddress }) {
  const t = useMessages().player.replaced;
  return (
    <Failure title={t.title} detail={t.detail}>
      <LinkButton icon={Play} to={rolloutLink({ ...address, created_at_ms: undefined })}>
        {t.open}
      </LinkButton>
    </Failure>
  );
}

/** The checkpoint that played a game, and the one to stand in for it once that is trimmed. */
function playersOf(address: RolloutAddress): string[] {
  return [address.rollout_id.split("-")[0] ?? "", "best"].map((id) => checkpointName(address, id));
}

function RolloutView({ address }: { address: RolloutAddress }) {
  const query = useAddressedGame(address);
  const { data: game, error } = query;
  if (game?.replay) {
    const { created_at_ms } = game.meta;
    return (
      <GameView
        key={query.dataUpdatedAt}
        name={{ game: rolloutName(address), created_at_ms }}
        playedBy={playersOf(address)}
        askWhy={() => requestExplanation({ ...address, created_at_ms })}
        header={(buttons) => <RolloutHeader address={address}>{buttons}</RolloutHeader>}
        game={game}
        replay={game.replay}
        retry={<RetryButton onRetry={query.refetch} busy={query.isFetching} />}
      />
    );
  }
  const replaced = error instanceof ApiError && error.reason === "rollout_replaced";
  return (
    <>
      <RolloutHeader address={address} />
      {replaced ? <Replaced address={address} /> : <LoadedGame query={query} />}
    </>
  );
}

export function RolloutPage() {
  const t = useMessages().player;
  const [query] = useSearchParams();
  const address = readRolloutAddress(useParams().id ?? "", query);
  if (address) return <RolloutView key={rolloutName(address)} address={address} />;
  return (
    <>
      <PageHeader title={t.title} />
      <Failure title={t.failed} detail={t.badAddress} />
    </>
  );
}
