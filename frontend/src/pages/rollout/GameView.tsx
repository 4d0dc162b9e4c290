import type { ReactNode } from "react";
import type { ShownGame } from "@/api/downloads";
import { CopyLink } from "@/components/player/CopyLink";
import { GameDownloads } from "@/components/player/GameDownloads";
import { Player } from "@/components/player/Player";
import { Summary } from "@/components/player/Summary";
import { Notice } from "@/components/ui/Notice";
import { Loading } from "@/components/ui/Placeholder";
import { lastStepOf } from "@/game/replay";
import { isDeath, type Replay } from "@/game/types";
import type { Game } from "@/hooks/queries";
import { useLinkedPlayback } from "@/hooks/useLinkedPlayback";
import { useMessages } from "@/i18n/language";
import { formatCount } from "@/lib/format";
import { STANDALONE } from "@/lib/standalone";
import { useAlternative } from "./why/useAlternative";
import { type AskWhy, useExplanation, type Why } from "./why/useExplanation";
import { WhyButton, WhyCard } from "./why/WhyCard";

interface Served {
  name: ShownGame;
  playedBy: readonly string[];
  askWhy: AskWhy;
}

interface GameViewProps extends Served {
  /** The page's heading, round the game's buttons. */
  header: (buttons: ReactNode) => ReactNode;
  game: Game;
  replay: Replay;
  speed?: number;
  retry?: ReactNode;
}

function Incomplete({ replay, retry }: Pick<GameViewProps, "replay" | "retry">) {
  const t = useMessages().player;
  return (
    <Notice tone="danger" title={t.incomplete} action={retry}>
      {t.incompleteAt(formatCount(replay.moves.length))}
    </Notice>
  );
}

function Playing({ name, playedBy, header, game, replay, speed, retry, why }: GameViewProps & { why: Why }) {
  const lastStep = lastStepOf([replay, why.alternative ?? replay]);
  const playback = useLinkedPlayback(lastStep, speed, { created_at_ms: name.created_at_ms, why: why.jobId });
  const { watch, ...alternative } = useAlternative(why, playback);
  return (
    <>
      {header(
        <div className="row">
          {isDeath(replay.endReason) && <WhyButton why={why} />}
          <GameDownloads {...name} />
          <CopyLink step={playback.step} />
        </div>,
      )}
      {!replay.complete && <Incomplete replay={replay} retry={retry} />}
      <Player
        {...{ replay, playback, name, playedBy }}
        answer={<WhyCard why={why} onWatch={watch} />}
        {...alternative}
      >
        <Summary game={game} />
      </Player>
    </>
  );
}

/** A game that the server keeps, and can explain. */
function ServedGameView(props: GameViewProps) {
  const why = useExplanation(props.askWhy);
  // The address's step may be one that only the alternative reaches.
  return why.reopening ? <Loading /> : <Playing {...props} why={why} />;
}

/** A game in an HTML file, which can only be watched. */
export function PlainGameView({ header, game, replay, speed }: Omit<GameViewProps, keyof Served>) {
  const playback = useLinkedPlayback(replay.moves.length, speed);
  return (
    <>
      {header(null)}
      {!replay.complete && <Incomplete replay={replay} />}
      <Player replay={replay} playback={playback}>
        <Summary game={game} />
      </Player>
    </>
  );
}

export const GameView = STANDALONE ? PlainGameView : ServedGameView;
