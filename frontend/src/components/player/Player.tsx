import { type ReactNode, type Ref, useMemo, useState } from "react";
import type { ShownGame } from "@/api/downloads";
import { InsightCard } from "@/components/insight/InsightCard";
import { wastedSpans } from "@/components/insight/thoughts";
import { type Answer, useGameInsight } from "@/components/insight/useInsight";
import { type Thinker, useThinker } from "@/components/insight/useThinker";
import { Waste } from "@/components/insight/Waste";
import { Card } from "@/components/ui/Card";
import { moveAt } from "@/game/replay";
import type { Replay } from "@/game/types";
import type { Playback } from "@/hooks/usePlayback";
import { usePlayerKeys } from "@/hooks/usePlayerKeys";
import { useMessages } from "@/i18n/language";
import { STANDALONE } from "@/lib/standalone";
import { BoardView, type View } from "./BoardView";
import { KeyGuide } from "./KeyGuide";
import { Legend } from "./Legend";
import { Probabilities } from "./Probabilities";
import { StepReadout } from "./StepReadout";
import { TakeOver } from "./TakeOver";
import { type Mark, Timeline } from "./Timeline";
import { Transport } from "./Transport";
import { ViewOptions } from "./ViewOptions";
import "./player.css";

/** A second game on the same timeline, and what to call the two. */
export interface Pair {
  other: Replay;
  names: readonly [string, string];
}

interface PlayerProps {
  replay: Replay;
  playback: Playback;
  /** What the server calls the game. Without it, a question about the game sends the game along. */
  name?: ShownGame;
  /** The policies to ask about it at first, the likeliest first. */
  playedBy?: readonly string[];
  marks?: readonly Mark[];
  pair?: Pair;
  /** The boards and their timeline. */
  screenRef?: Ref<HTMLElement>;
  /** The answer to a button above the player. On a phone it comes first, to be seen from there. */
  answer?: ReactNode;
  /** Cards about the game, shown beside the board. */
  children?: ReactNode;
  /** A card about who played it, shown under the controls. */
  credit?: ReactNode;
}

type PartProps = PlayerProps & { replays: readonly Replay[]; insight: Answer };

/** The same thing for each game on the timeline, under its name if there are two. */
function EachGame(props: PartProps & { className: string; show: (replay: Replay) => ReactNode }) {
  const { replay, replays, pair, className, show } = props;
  if (!pair) return show(replay);
  return (
    <div className={className}>
      {replays.map((game, index) => (
        <figure key={index}>
          <figcaption>{pair.names[index]}</figcaption>
          {show(game)}
        </figure>
      ))}
    </div>
  );
}

function Screen({ view, screenRef, ...props }: PartProps & { view: View }) {
  const t = useMessages().player;
  const { replay, playback, replays, marks } = props;
  const { thought, meals } = props.insight;
  const spans = useMemo(() => meals && wastedSpans(meals), [meals]);
  const board = (game: Replay) => (
    <BoardView replay={game} step={playback.step} view={view} thought={game === replay ? thought : null} />
  );
  return (
    <section className="card player-screen" aria-label={t.title} ref={screenRef}>
      <EachGame {...props} className="player-pair two-boards" show={board} />
      <Timeline playback={playback} replays={replays} marks={marks} spans={spans} />
    </section>
  );
}

function Controls(props: PartProps & { thinker: Thinker }) {
  const t = useMessages().player;
  const { playback, replays, thinker, insight, credit } = props;
  const readout = (game: Replay) => <StepReadout replay={game} step={playback.step} />;
  const probabilities = (game: Replay) => <Probabilities move={moveAt(game, playback.step)} />;
  return (
    <div className="stack player-controls">
      <Card title={t.controls} aside={<TakeOver small replay={props.replay} step={playback.step} />}>
        <Transport playback={playback} replays={replays} />
        <EachGame {...props} className="stack" show={readout} />
      </Card>
      <Card title={t.probabilities}>
        <EachGame {...props} className="stack" show={probabilities} />
      </Card>
      {!STANDALONE && (
        <InsightCard thinker={thinker} answer={insight}>
          {insight.meals && <Waste meals={insight.meals} playback={playback} />}
        </InsightCard>
      )}
      {credit}
    </div>
  );
}

export function Player({ answer, children, ...props }: PlayerProps) {
  const t = useMessages().player;
  const { replay, playback, pair } = props;
  const [view, setView] = useState<View>({ zoom: 1, labels: "cells" });
  const other = pair?.other;
  const replays = useMemo(() => (other ? [replay, other] : [replay]), [replay, other]);
  const thinker = useThinker(replay.geometry.size, props.playedBy);
  const insight = useGameInsight(replay, playback.step, thinker.policy, props.name);
  usePlayerKeys(playback, replays);
  return (
    <div className="player">
      <Screen {...props} replays={replays} insight={insight} view={view} />
      <Controls {...props} replays={replays} insight={insight} thinker={thinker} />
      <div className="stack player-facts">
        <div className="player-answer">{answer}</div>
        {children}
        <Card title={t.view}>
          <ViewOptions view={view} onChange={setView} />
          <Legend />
          <KeyGuide />
        </Card>
      </div>
    </div>
  );
}
