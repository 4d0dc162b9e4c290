import type { CSSProperties } from "react";
import {
  type Direction,
  type Geometry,
  mirrored,
  neighbour,
  pointOf,
  SCREEN_STEPS,
  turned,
} from "@/game/geometry";
import { headOf } from "@/game/replay";
import type { Board } from "@/game/types";
import { clamp } from "@/lib/numbers";
import { AttentionMap } from "./AttentionMap";
import { StandingMark } from "./StandingMark";
import type { MoveThought, Thought } from "./thoughts";
import "./insight.css";

/** A dial stays legible however small the cells are, so on a large board it covers more than one. */
const DIAL_PX = { least: 28, most: 46 };

/** How much of the food, from its centre, no dial may cover. */
const FOOD_PX = 16;

interface ThoughtOverlayProps {
  geometry: Geometry;
  board: Board;
  thought: Thought;
  /** A cell's side, and the room round the cells, in CSS pixels. */
  cell: number;
  margin: number;
}

/** A dial that would hide the food moves on in its own direction, to just beyond it. */
function pastFood(
  { geometry, board, cell }: ThoughtOverlayProps,
  direction: Direction,
  reach: number,
  width: number,
): number {
  if (board.food === null) return reach;
  const [headX, headY] = mirrored(geometry, pointOf(geometry, headOf(board)));
  const [foodX, foodY] = mirrored(geometry, pointOf(geometry, board.food));
  const [x, y] = [(foodX - headX) * cell, (foodY - headY) * cell];
  const [right, down] = SCREEN_STEPS[direction];
  const [along, across] = [x * right + y * down, x * down - y * right];
  const clear = width / 2 + Math.min(cell / 2, FOOD_PX);
  return Math.hypot(along - reach, across) < clear ? along + Math.sqrt(clear ** 2 - across ** 2) : reach;
}

function placeOf(props: ThoughtOverlayProps, { action }: MoveThought) {
  const { geometry, board, cell, margin } = props;
  const direction = turned(board.direction, action);
  const atWall = neighbour(geometry, headOf(board), direction) === null;
  const width = atWall ? DIAL_PX.least : clamp(Math.round(cell * 0.66), DIAL_PX.least, DIAL_PX.most);
  const reach = pastFood(props, direction, atWall ? (cell + width) / 2 : Math.max(cell, width * 0.9), width);
  const side = geometry.size * cell + 2 * margin;
  const [left, top] = mirrored(geometry, pointOf(geometry, headOf(board))).map((index, axis) => {
    const centre = margin + (index + 0.5) * cell + reach * (SCREEN_STEPS[direction][axis] ?? 0);
    return clamp(centre, width / 2, side - width / 2);
  });
  return { left, top, "--dial": `${width}px` };
}

/** A dial where each move leads. It lies over a board's canvas; `ThoughtList` says the same in words. */
export function ThoughtOverlay(props: ThoughtOverlayProps) {
  const { geometry, thought, cell, margin } = props;
  return (
    <div className="thought-overlay" aria-hidden>
      {thought.attention && (
        <AttentionMap attention={thought.attention} size={geometry.size} {...{ cell, margin }} />
      )}
      {thought.moves.map((move) => (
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
