import type { CSSProperties } from "react";
import { type Geometry, mirrored, neighbour, pointOf, SCREEN_STEPS, turned } from "@/game/geometry";
import { headOf } from "@/game/replay";
import type { Board } from "@/game/types";
import { clamp } from "@/lib/numbers";
import { StandingMark } from "./StandingMark";
import type { Thought } from "./thoughts";
import "./insight.css";

/** A dial stays legible however small the cells are, so on a large board it covers more than one. */
const DIAL_PX = { least: 28, most: 46 };

interface ThoughtOverlayProps {
  geometry: Geometry;
  board: Board;
  thought: Thought;
  /** A cell's side, and the room round the cells, in CSS pixels. */
  cell: number;
  margin: number;
}

function placeOf({ geometry, board, cell, margin }: ThoughtOverlayProps, { action }: Thought[number]) {
  const direction = turned(board.direction, action);
  const atWall = neighbour(geometry, headOf(board), direction) === null;
  const width = atWall ? DIAL_PX.least : clamp(Math.round(cell * 0.66), DIAL_PX.least, DIAL_PX.most);
  const reach = atWall ? (cell + width) / 2 : Math.max(cell, width * 0.9);
  const side = geometry.size * cell + 2 * margin;
  const [left, top] = mirrored(geometry, pointOf(geometry, headOf(board))).map((index, axis) => {
    const centre = margin + (index + 0.5) * cell + reach * (SCREEN_STEPS[direction][axis] ?? 0);
    return clamp(centre, width / 2, side - width / 2);
  });
  return { left, top, "--dial": `${width}px` };
}

/** A dial where each move leads. It lies over a board's canvas; `ThoughtList` says the same in words. */
export function ThoughtOverlay(props: ThoughtOverlayProps) {
  return (
    <div className="thought-overlay" aria-hidden>
      {props.thought.map((move) => (
        <span
          key={move.action}
          className={move.probability === null ? "dial bare" : "dial figure"}
          data-move={move.action}
          style={{ ...placeOf(props, move), "--share": move.probability ?? 0 } as CSSProperties}
        >
          {move.probability !== null && Math.round(move.probability * 100)}
          <StandingMark standing={move.standing} />
        </span>
      ))}
    </div>
  );
}
