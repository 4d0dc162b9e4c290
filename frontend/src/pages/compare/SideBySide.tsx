import { useMemo } from "react";
import { type Found, type Pair } from "@/api/comparisons";
import { comparedGameName } from "@/api/downloads";
import { hasComparedGame } from "@/api/pages";
import { BoardView, type View } from "@/components/player/BoardView";
import { CopyLink } from "@/components/player/CopyLink";
import { GameDownloads } from "@/components/player/GameDownloads";
import { Legend } from "@/components/player/Legend";
import { LoadedGame } from "@/components/player/LoadedGame";
import { StepReadout } from "@/components/player/StepReadout";
import { TakeOver } from "@/components/player/TakeOver";
import { Timeline } from "@/components/player/Timeline";
import { Transport } from "@/components/player/Transport";
import { Card } from "@/components/ui/Card";
import { Select } from "@/components/ui/Select";
import { lastStepOf } from "@/game/replay";
import type { Replay } from "@/game/types";
import { useComparedGame } from "./useComparisons";
import { useLinkedPlayback } from "@/hooks/useLinkedPlayback";
import { briskSpeed } from "@/hooks/usePlayback";
import { usePlayerKeys } from "@/hooks/usePlayerKeys";
import { useCompareMessages } from "@/i18n/compare";
import { useMessages } from "@/i18n/language";
import { formatCount } from "@/lib/format";
import { Contender, letterOf } from "./Contender";
import { CloserLook } from "./CloserLook";

const VIEW: View = { zoom: 1, labels: "none" };

interface DuelProps extends Found {
  pair: Pair;
  game: number;
}

function Side(props: DuelProps & { policy: number; replay: Replay; step: number }) {
  const { comparison, game, policy, replay, step } = props;
  const address = { comparison_id: comparison.id, policy, game };
  return (
    <figure>
      <figcaption className="row spread">
        <Contender comparison={comparison} index={policy} />
        <span className="row">
          <TakeOver small replay={replay} step={step} />
          <GameDownloads small game={comparedGameName(address)} />
        </span>
      </figcaption>
      <BoardView replay={replay} step={step} view={VIEW} />
      <StepReadout comparable replay={replay} step={step} />
      <CloserLook address={address} ending={replay.endReason} />
    </figure>
  );
}

function Boards({ first, second, ...props }: DuelProps & { first: Replay; second: Replay }) {
  const replays = useMemo(() => [first, second], [first, second]);
  const lastStep = lastStepOf(replays);
  const playback = useLinkedPlayback(lastStep, briskSpeed(lastStep));
  usePlayerKeys(playback, replays);
  return (
    <div className="duel two-boards">
      <Side {...props} policy={props.pair.first} replay={first} step={playback.step} />
      <Side {...props} policy={props.pair.second} replay={second} step={playback.step} />
      <Timeline playback={playback} replays={replays} />
      <div className="row spread duel-controls">
        <Transport playback={playback} replays={replays} />
        <Legend />
        <CopyLink step={playback.step} />
      </div>
    </div>
  );
}

function useSide({ comparison, game }: DuelProps, policy: number) {
  return useComparedGame({ comparison_id: comparison.id, game, policy });
}

function Duel(props: DuelProps) {
  const [one, other] = [useSide(props, props.pair.first), useSide(props, props.pair.second)];
  return (
    <div className="duel-frame">
      <LoadedGame query={one}>
        {(first) => (
          <LoadedGame query={other}>
            {(second) => <Boards {...props} first={first} second={second} />}
          </LoadedGame>
        )}
      </LoadedGame>
    </div>
  );
}

function GameSelect(props: DuelProps & { onChange: (game: number) => void }) {
  const { comparison, result, pair, game, onChange } = props;
  const t = useCompareMessages();
  const { ending } = useMessages().player;
  const outcome = (policy: number, index: number) => {
    const { end_reasons = [], steps = [] } = result.outcomes[policy] ?? {};
    return t.outcome(letterOf(policy), ending[end_reasons[index] ?? "win"], formatCount(steps[index]));
  };
  const canShow = (game: number) =>
    [pair.first, pair.second].every((policy) =>
      hasComparedGame({ comparison_id: comparison.id, policy, game }),
    );
  return (
    <Select
      label={t.game}
      options={[...new Set([...pair.notable_games, ...result.seeds.keys()])].filter(canShow)}
      value={game}
      onChange={onChange}
      nameOf={(index) => [index + 1, outcome(pair.first, index), outcome(pair.second, index)].join(" · ")}
      groupOf={(index) => (pair.notable_games.includes(index) ? t.notable : t.otherGames)}
    />
  );
}

/** Two policies' games on one seed, on one timeline. */
export function SideBySide(props: DuelProps & { onChange: (game: number) => void }) {
  const t = useCompareMessages();
  const { pair, game } = props;
  return (
    <Card title={t.sideBySide} aside={<GameSelect {...props} />}>
      <Duel key={[pair.first, pair.second, game].join()} {...props} />
    </Card>
  );
}
