import type { ReactNode } from "react";
import { rolloutName } from "@/api/downloads";
import type { RolloutAddress } from "@/api/types";
import { CopyLink } from "@/components/player/CopyLink";
import { GameDownloads } from "@/components/player/GameDownloads";
import { Player } from "@/components/player/Player";
import { Summary } from "@/components/player/Summary";
import { Notice } from "@/components/ui/Notice";
import { Loading } from "@/components/ui/Placeholder";
import { lastStepOf } from "@/game/replay";
import type { EndReason, Replay } from "@/game/types";
import type { Game } from "@/hooks/queries";
import { useLinkedPlayback } from "@/hooks/useLinkedPlayback";
import { useMessages } from "@/i18n/language";
import { formatCount } from "@/lib/format";
import { RolloutHeader } from "./RolloutHeader";
import { useAlternative } from "./why/useAlternative";
import { useExplanation, type Why } from "./why/useExplanation";
import { WhyButton, WhyCard } from "./why/WhyCard";

const DEATHS: readonly (EndReason | null)[] = ["wall", "body", "starved"];

interface GameViewProps {
  address: RolloutAddress;
  game: Game;
  replay: Replay;
  retry: ReactNode;
}

function Incomplete({ replay, retry }: Pick<GameViewProps, "replay" | "retry">) {
  const t = useMessages().player;
  return (
    <Notice tone="danger" title={t.incomplete} action={retry}>
      {t.incompleteAt(formatCount(replay.moves.length))}
    </Notice>
  );
}

function Playing({ address, game, replay, retry, why }: GameViewProps & { why: Why }) {
  const { created_at_ms } = address;
  const lastStep = lastStepOf([replay, why.alternative ?? replay]);
  const playback = useLinkedPlayback(lastStep, 1, { created_at_ms, why: why.jobId });
  const { watch, ...alternative } = useAlternative(why, playback);
  return (
    <>
      <RolloutHeader address={address}>
        <div className="row">
          {DEATHS.includes(replay.endReason) && <WhyButton why={why} />}
          <GameDownloads game={rolloutName(address)} created_at_ms={created_at_ms} />
          <CopyLink step={playback.step} />
        </div>
      </RolloutHeader>
      {!replay.complete && <Incomplete replay={replay} retry={retry} />}
      <Player
        replay={replay}
        playback={playback}
        answer={<WhyCard why={why} onWatch={watch} />}
        {...alternative}
      >
        <Summary game={game} />
      </Player>
    </>
  );
}

export function GameView(props: GameViewProps) {
  const why = useExplanation(props.address);
  // The address's step may be one that only the alternative reaches.
  return why.reopening ? <Loading /> : <Playing {...props} why={why} />;
}
