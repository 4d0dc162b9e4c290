import type { ReactNode } from "react";
import { rolloutName } from "@/api/downloads";
import type { RolloutAddress } from "@/api/types";
import { CopyLink } from "@/components/player/CopyLink";
import { GameDownloads } from "@/components/player/GameDownloads";
import { Player } from "@/components/player/Player";
import { Summary } from "@/components/player/Summary";
import { Notice } from "@/components/ui/Notice";
import type { EndReason, Replay } from "@/game/types";
import type { Game } from "@/hooks/queries";
import { useLinkedPlayback } from "@/hooks/useLinkedPlayback";
import { useMessages } from "@/i18n/language";
import { formatCount } from "@/lib/format";
import { RolloutHeader } from "./RolloutHeader";
import { useAlternative } from "./why/useAlternative";
import { useExplanation } from "./why/useExplanation";
import { WhyButton, WhyCard } from "./why/WhyCard";

const DEATHS: readonly (EndReason | null)[] = ["wall", "body", "starved"];

interface GameViewProps {
  address: RolloutAddress;
  game: Game;
  replay: Replay;
  retry: ReactNode;
}

export function GameView({ address, game, replay, retry }: GameViewProps) {
  const t = useMessages().player;
  const why = useExplanation(address);
  const playback = useLinkedPlayback(Math.max(replay.moves.length, why.alternative?.moves.length ?? 0));
  const { pair, marks, watch } = useAlternative(why, playback);
  return (
    <>
      <RolloutHeader address={address}>
        <div className="row">
          {DEATHS.includes(replay.endReason) && <WhyButton why={why} />}
          <GameDownloads game={rolloutName(address)} />
          <CopyLink step={playback.step} />
        </div>
      </RolloutHeader>
      {!replay.complete && (
        <Notice tone="danger" title={t.incomplete} action={retry}>
          {t.incompleteAt(formatCount(replay.moves.length))}
        </Notice>
      )}
      <Player replay={replay} playback={playback} marks={marks} pair={pair}>
        <WhyCard why={why} onWatch={watch} />
        <Summary game={game} />
      </Player>
    </>
  );
}
