import { Undo2 } from "lucide-react";
import { useSearchParams } from "react-router";
import { watchLink } from "@/api/play";
import { Failure, RetryButton } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { Player } from "@/components/player/Player";
import { Summary } from "@/components/player/Summary";
import { LinkButton } from "@/components/ui/Button";
import { JobMeter } from "@/components/ui/JobMeter";
import type { Replay } from "@/game/types";
import type { Game } from "@/hooks/queries";
import { useLinkedPlayback } from "@/hooks/useLinkedPlayback";
import { usePolicyGame } from "@/hooks/usePolicyGames";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";
import { usePlayMessages } from "@/i18n/play";

function Playing({ game, replay }: { game: Game; replay: Replay }) {
  const playback = useLinkedPlayback(replay.moves.length);
  return (
    <Player replay={replay} playback={playback} playedBy={[game.meta.policy ?? ""]}>
      <Summary game={game} />
    </Player>
  );
}

/** A game that a policy was handed, or raced in. The person's own waits on the Play page meanwhile. */
export function WatchView({ id }: { id: string }) {
  const t = usePlayMessages().watch;
  const [{ nav }, explain] = [useMessages(), useExplain()];
  const { game, job, failure, retry } = usePolicyGame(id);
  const back = watchLink(useSearchParams()[0]);
  return (
    <>
      <PageHeader title={game?.meta.policy ?? t.title} trail={[{ name: nav.play, to: back }]}>
        <LinkButton icon={Undo2} to={back}>
          {t.back}
        </LinkButton>
      </PageHeader>
      {game?.replay && <Playing game={game} replay={game.replay} />}
      {!game && failure && (
        <Failure title={t.failed} detail={explain(failure)}>
          {!job?.error && <RetryButton onRetry={retry} />}
        </Failure>
      )}
      {!game && !failure && <JobMeter job={job} doing={t.playing} />}
    </>
  );
}
