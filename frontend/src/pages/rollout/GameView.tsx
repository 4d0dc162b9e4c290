import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { rolloutLink } from "@/api/links";
import { EndingBadge } from "@/components/player/EndingBadge";
import { Player } from "@/components/player/Player";
import { Button } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Fact, Facts } from "@/components/ui/Facts";
import { Notice } from "@/components/ui/Notice";
import type { EndReason, Replay } from "@/game/types";
import type { Game } from "@/hooks/queries";
import { useToasts } from "@/hooks/useToasts";
import { useMessages } from "@/i18n/language";
import { formatBoard, formatCount, formatPercent, formatReward } from "@/lib/format";
import { RolloutHeader } from "./RolloutHeader";
import { useLinkedPlayback } from "./useLinkedPlayback";
import { useComparison } from "./why/useComparison";
import { useExplanation } from "./why/useExplanation";
import { WhyButton, WhyCard } from "./why/WhyCard";

const DEATHS: readonly (EndReason | null)[] = ["wall", "body", "starved"];

function CopyLink({ path }: { path: string }) {
  const t = useMessages().player;
  const { show } = useToasts();
  const copy = async () => {
    const link = window.location.origin + path;
    try {
      await navigator.clipboard.writeText(link);
      show({ tone: "success", title: t.copied });
    } catch {
      // A page served over plain HTTP from another machine has no clipboard.
      show({ tone: "danger", title: t.notCopied, detail: link });
    }
  };
  return (
    <Button icon={Link2} onClick={copy}>
      {t.copyLink}
    </Button>
  );
}

function Summary({ game: { meta, summary }, replay }: { game: Game; replay: Replay }) {
  const t = useMessages();
  return (
    <Card title={t.player.summary} aside={replay.endReason && <EndingBadge reason={replay.endReason} />}>
      <Facts large>
        <Fact name={t.fields.coverage}>{formatPercent(summary.coverage)}</Fact>
        <Fact name={t.fields.length}>{formatCount(summary.length_max)}</Fact>
        <Fact name={t.fields.steps}>{formatCount(summary.steps)}</Fact>
      </Facts>
      <p className="muted small figure">
        {formatBoard(meta.size)} · reward_total {formatReward(summary.reward_total)}
        <br />
        {t.fields.seed} {meta.seed}
      </p>
    </Card>
  );
}

export function GameView({ game, replay, retry }: { game: Game; replay: Replay; retry: ReactNode }) {
  const t = useMessages().player;
  const why = useExplanation(game.address);
  const playback = useLinkedPlayback(Math.max(replay.moves.length, why.alternative?.moves.length ?? 0));
  const { pair, marks, watch } = useComparison(why, playback);
  return (
    <>
      <RolloutHeader address={game.address}>
        <div className="row">
          {DEATHS.includes(replay.endReason) && <WhyButton why={why} />}
          <CopyLink path={rolloutLink(game.address, playback.step)} />
        </div>
      </RolloutHeader>
      {!replay.complete && (
        <Notice tone="danger" title={t.incomplete} action={retry}>
          {t.incompleteAt(formatCount(replay.moves.length))}
        </Notice>
      )}
      <Player replay={replay} playback={playback} marks={marks} pair={pair}>
        <WhyCard why={why} onWatch={watch} />
        <Summary game={game} replay={replay} />
      </Player>
    </>
  );
}
