import { Apple, ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Pause, Play, Undo2 } from "lucide-react";
import type { Thought } from "@/components/insight/thoughts";
import { Button } from "@/components/ui/Button";
import { DIRECTIONS } from "@/game/geometry";
import type { Replay } from "@/game/types";
import { usePlayMessages } from "@/i18n/play";
import { formatCount } from "@/lib/format";
import { REPEATABLE } from "@/lib/secondPress";
import { canUndo, stepsOf } from "./games";
import { OwnBoard } from "./OwnBoard";
import { RivalBoard } from "./Rival";
import type { Race } from "./useRace";
import type { Table } from "./useTable";

const ARROWS = { U: ArrowUp, R: ArrowRight, D: ArrowDown, L: ArrowLeft };

function Pad({ table: { steering } }: { table: Table }) {
  const t = usePlayMessages().controls;
  return (
    <div className="pad" role="group" aria-label={t.pad} {...REPEATABLE}>
      {DIRECTIONS.map((towards) => (
        <Button
          key={towards}
          style={{ gridArea: towards }}
          icon={ARROWS[towards]}
          aria-label={t.directions[towards]}
          onClick={() => steering.steer(towards)}
        />
      ))}
    </div>
  );
}

function Buttons({ table: { game, position, steering } }: { table: Table }) {
  const t = usePlayMessages().controls;
  const { mode, pace } = steering;
  const over = position.ending ? t.over : undefined;
  return (
    <div className="row play-buttons">
      {pace !== "0" && (
        <Button
          tone="primary"
          icon={mode === "running" ? Pause : Play}
          refusal={over}
          onClick={steering.toggle}
        >
          {mode === "running" ? t.pause : t.go}
        </Button>
      )}
      <Button
        icon={Undo2}
        refusal={canUndo(game) ? undefined : t.noMove}
        onClick={steering.undo}
        {...REPEATABLE}
      >
        {t.undo}
      </Button>
      <Button icon={Apple} refusal={over} aria-pressed={mode === "placing"} onClick={steering.togglePlacing}>
        {t.moveFood}
      </Button>
    </div>
  );
}

function Advice({ table: { position, steering } }: { table: Table }) {
  const t = usePlayMessages().advice;
  const { mode, pace } = steering;
  const resting = position.ending ? t.over : pace === "0" ? t.stepping : t.paused;
  return (
    <p className="muted small play-advice" role="status">
      {mode === "paused" ? resting : t[mode]}
    </p>
  );
}

interface ScreenProps {
  table: Table;
  still: Replay;
  thought: Thought | null;
  race: Race;
}

/** The boards, and what a hand needs while it plays. */
export function Screen({ race, ...own }: ScreenProps) {
  const t = usePlayMessages();
  const { table } = own;
  return (
    <section className="card play-screen" aria-label={t.board}>
      <div className="play-boards">
        <figure>
          <figcaption>
            {t.race.you}{" "}
            <span className="muted figure">
              {t.race.length(table.position.snake.length)} · {t.race.step(formatCount(stepsOf(table.game)))}
            </span>
          </figcaption>
          <OwnBoard {...own} />
        </figure>
        {race.policy && <RivalBoard race={race} />}
      </div>
      <div className="play-controls">
        <Buttons table={table} />
        <Pad table={table} />
        <Advice table={table} />
      </div>
    </section>
  );
}
