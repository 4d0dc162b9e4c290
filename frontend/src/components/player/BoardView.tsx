import { useState } from "react";
import { boardAt, endingAt } from "@/game/replay";
import type { Replay } from "@/game/types";
import { useElementSize } from "@/hooks/useElementSize";
import { useMessages } from "@/i18n/language";
import { BoardCanvas, placeOf } from "./BoardCanvas";
import { AXIS_ROOM, type Labels } from "./drawing/layout";
import { EndingBadge } from "./EndingBadge";
import "./player.css";

export const ZOOMS = [0.75, 1, 1.5, 2] as const;

/** Below this a cell's number cannot be read, so a large board scrolls instead of shrinking further. */
const SMALLEST_CELL = 16;

export interface View {
  zoom: number;
  labels: Labels;
}

function CellNote({ replay, step, cell }: { replay: Replay; step: number; cell: number }) {
  const t = useMessages();
  const { body } = boardAt(replay, step);
  const index = body.indexOf(cell);
  return (
    <p className="board-note figure">
      {t.player.cell(cell)} · {placeOf(replay.geometry, cell)}
      {index >= 0 && ` · ${t.player.segment(body.length - index)}`}
    </p>
  );
}

/** A board that fills its frame at zoom 1, and scrolls inside it beyond that. */
export function BoardView({ replay, step, view }: { replay: Replay; step: number; view: View }) {
  const t = useMessages();
  const [frame, { width, height }] = useElementSize();
  const [hovered, setHovered] = useState<number | null>(null);
  const room = Math.min(width, height) - 2 * AXIS_ROOM;
  const cell = Math.round(Math.max(Math.floor(room / replay.geometry.size), SMALLEST_CELL) * view.zoom);
  const pans = cell * replay.geometry.size > room;
  const panning = pans && { tabIndex: 0, role: "group", "aria-label": t.player.pan, "data-pans": true };
  const ending = endingAt(replay, step);
  return (
    <div className="board-view" ref={frame}>
      <div className="board-scroller" {...panning}>
        {width > 0 && (
          <BoardCanvas
            replay={replay}
            step={step}
            cell={cell}
            labels={view.labels}
            coordinates
            onHover={setHovered}
          />
        )}
      </div>
      <div className="board-ending" role="status">
        {ending && <EndingBadge reason={ending} explained />}
      </div>
      {hovered !== null && <CellNote replay={replay} step={step} cell={hovered} />}
    </div>
  );
}
