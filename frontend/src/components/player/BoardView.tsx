import { useEffect, useRef, useState } from "react";
import { ThoughtOverlay } from "@/components/insight/ThoughtOverlay";
import type { Thought } from "@/components/insight/thoughts";
import { mirrored, pointOf } from "@/game/geometry";
import { boardAt, endingAt, headOf } from "@/game/replay";
import type { Replay } from "@/game/types";
import { useElementSize } from "@/hooks/useElementSize";
import { useMessages } from "@/i18n/language";
import { BoardCanvas, placeOf } from "./BoardCanvas";
import { AXIS_ROOM, type Labels } from "./drawing/layout";
import { EndingBadge } from "./EndingBadge";
import "./player.css";

export const ZOOMS = [0.75, 1, 1.5, 2] as const;

/** Below this a cell is too small for a number. Zooming in brings the numbers back. */
const SMALLEST_LABELLED_CELL = 12;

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

interface BoardViewProps {
  replay: Replay;
  step: number;
  view: View;
  /** Drawn round the head. */
  thought?: Thought | null;
}

/** Returns a ref for a scrolling frame, which is recentred whenever the head comes near its edge. */
function useFollowingHead(replay: Replay, step: number, cell: number, pans: boolean) {
  const scroller = useRef<HTMLDivElement>(null);
  const [column, row] = mirrored(replay.geometry, pointOf(replay.geometry, headOf(boardAt(replay, step))));
  useEffect(() => {
    const frame = scroller.current;
    if (!frame || !pans) return;
    const [x, y] = [AXIS_ROOM + (column + 0.5) * cell, AXIS_ROOM + (row + 0.5) * cell];
    const [left, top] = [x - frame.clientWidth / 2, y - frame.clientHeight / 2];
    if (Math.abs(left - frame.scrollLeft) > frame.clientWidth / 2 - cell) frame.scrollLeft = left;
    if (Math.abs(top - frame.scrollTop) > frame.clientHeight / 2 - cell) frame.scrollTop = top;
  }, [column, row, cell, pans]);
  return scroller;
}

function ZoomedBoard({ replay, step, view, thought, room }: BoardViewProps & { room: number }) {
  const t = useMessages();
  const [hovered, setHovered] = useState<number | null>(null);
  const cell = Math.max(1, Math.round(Math.floor(room / replay.geometry.size) * view.zoom));
  const labels = cell < SMALLEST_LABELLED_CELL ? "none" : view.labels;
  const pans = cell * replay.geometry.size > room;
  const scroller = useFollowingHead(replay, step, cell, pans);
  const panning = pans && { tabIndex: 0, role: "group", "aria-label": t.player.pan, "data-pans": true };
  return (
    <>
      <div className="board-scroller" ref={scroller} {...panning}>
        <div className="board-layers">
          <BoardCanvas {...{ replay, step, cell, labels }} coordinates onHover={setHovered} />
          {thought && (
            <ThoughtOverlay
              {...{ thought, cell }}
              geometry={replay.geometry}
              board={boardAt(replay, step)}
              margin={AXIS_ROOM}
            />
          )}
        </div>
      </div>
      {hovered !== null && <CellNote replay={replay} step={step} cell={hovered} />}
    </>
  );
}

/** A board that fills its frame at zoom 1, and scrolls inside it beyond that. */
export function BoardView(props: BoardViewProps) {
  const [frame, { width, height }] = useElementSize();
  const room = Math.min(width, height) - 2 * AXIS_ROOM;
  const ending = endingAt(props.replay, props.step);
  return (
    <div className="board-view" ref={frame}>
      {room > 0 && <ZoomedBoard {...props} room={room} />}
      <div className="board-ending" role="status">
        {ending && <EndingBadge reason={ending} explained />}
      </div>
    </div>
  );
}
