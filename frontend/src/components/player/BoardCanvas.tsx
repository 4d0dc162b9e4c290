import { type PointerEvent, useLayoutEffect, useMemo, useRef } from "react";
import { type Geometry, pointOf } from "@/game/geometry";
import { boardAt, endingAt, headOf } from "@/game/replay";
import type { Board, Replay } from "@/game/types";
import { useTheme } from "@/hooks/useTheme";
import { useMessages } from "@/i18n/language";
import { AXIS_ROOM, cellUnder, type Labels, type Layout, sideOf } from "./drawing/layout";
import { createPainter, type Painter } from "./drawing/painter";
import { PALETTES } from "./drawing/palette";

/** Browsers refuse canvases much wider than this. */
const MOST_PIXELS = 4096;

interface BoardCanvasProps {
  replay: Replay;
  step: number;
  /** A cell's side in CSS pixels. */
  cell: number;
  labels: Labels;
  coordinates?: boolean;
  onHover?: (cell: number | null) => void;
}

function useLayout({ replay: { geometry }, cell, labels, coordinates }: BoardCanvasProps): Layout {
  const { theme } = useTheme();
  const density = Math.min(window.devicePixelRatio, MOST_PIXELS / (geometry.size * cell));
  return useMemo(
    () => ({
      geometry,
      cell,
      labels,
      density,
      margin: coordinates ? AXIS_ROOM : 0,
      palette: PALETTES[theme],
    }),
    [geometry, cell, labels, density, coordinates, theme],
  );
}

function usePainting(layout: Layout, board: Board, crashed: boolean) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const painter = useRef<Painter>(null);
  useLayoutEffect(() => {
    painter.current = canvas.current && createPainter(canvas.current, layout);
  }, [layout]);
  useLayoutEffect(() => painter.current?.(board, crashed), [layout, board, crashed]);
  return canvas;
}

export function placeOf(geometry: Geometry, cell: number): string {
  return `[${pointOf(geometry, cell).join(", ")}]`;
}

/** One step of a game. It holds no playback state, so any number can follow one timeline. */
export function BoardCanvas(props: BoardCanvasProps) {
  const { replay, step, onHover } = props;
  const t = useMessages();
  const layout = useLayout(props);
  const board = boardAt(replay, step);
  const ending = endingAt(replay, step);
  const canvas = usePainting(layout, board, ending === "wall" || ending === "body");
  const hover = ({ nativeEvent: { offsetX, offsetY } }: PointerEvent) =>
    onHover?.(cellUnder(layout, [offsetX, offsetY]));
  return (
    <canvas
      ref={canvas}
      role="img"
      aria-label={t.player.board(placeOf(replay.geometry, headOf(board)), board.body.length)}
      style={{ width: sideOf(layout), height: sideOf(layout) }}
      onPointerMove={hover}
      onPointerLeave={() => onHover?.(null)}
    />
  );
}
