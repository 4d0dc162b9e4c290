import { type MouseEvent, type ReactNode, useMemo, useState } from "react";
import { Card } from "@/components/ui/Card";
import { moveAt } from "@/game/replay";
import type { Replay } from "@/game/types";
import type { Playback } from "@/hooks/usePlayback";
import { usePlayerKeys } from "@/hooks/usePlayerKeys";
import { useMessages } from "@/i18n/language";
import { BoardView, type View } from "./BoardView";
import { KeyGuide } from "./KeyGuide";
import { Legend } from "./Legend";
import { Probabilities } from "./Probabilities";
import { StepReadout } from "./StepReadout";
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
  marks?: readonly Mark[];
  pair?: Pair;
  /** Cards about the game, shown beside the board. */
  children?: ReactNode;
  /** A card about who played it, shown under the controls. */
  credit?: ReactNode;
}

/** A clicked button must not take the focus, or the space bar would press it again instead of pausing. */
function keepFocus(event: MouseEvent): void {
  if ((event.target as Element).closest("button")) event.preventDefault();
}

function Screen({ replay, playback, marks, pair, view }: PlayerProps & { view: View }) {
  const t = useMessages().player;
  const other = pair?.other;
  const replays = useMemo(() => (other ? [replay, other] : [replay]), [replay, other]);
  const boardOf = (game: Replay) => <BoardView replay={game} step={playback.step} view={view} />;
  return (
    <section className="card player-screen" aria-label={t.title}>
      {pair ? (
        <div className="player-pair">
          {replays.map((game, index) => (
            <figure key={index}>
              <figcaption>{pair.names[index]}</figcaption>
              {boardOf(game)}
            </figure>
          ))}
        </div>
      ) : (
        boardOf(replay)
      )}
      <Timeline playback={playback} replays={replays} marks={marks} />
    </section>
  );
}

function Controls({ replay, playback, credit }: PlayerProps) {
  const t = useMessages().player;
  return (
    <div className="stack player-controls">
      <Card title={t.controls}>
        <Transport playback={playback} replay={replay} />
        <StepReadout replay={replay} step={playback.step} />
      </Card>
      <Card title={t.probabilities}>
        <Probabilities move={moveAt(replay, playback.step)} />
      </Card>
      {credit}
    </div>
  );
}

export function Player({ replay, playback, marks, pair, children, credit }: PlayerProps) {
  const t = useMessages().player;
  const [view, setView] = useState<View>({ zoom: 1, labels: "cells" });
  usePlayerKeys(playback, replay);
  return (
    <div className="player" onMouseDown={keepFocus}>
      <Screen replay={replay} playback={playback} marks={marks} pair={pair} view={view} />
      <Controls replay={replay} playback={playback} credit={credit} />
      <div className="stack player-facts">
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
