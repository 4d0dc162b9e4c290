import { DIRECTIONS, type Point, SCREEN_STEPS } from "@/game/geometry";
import { headOf } from "@/game/replay";
import type { Board } from "@/game/types";
import { centreOf, type Layout, setLabelFont } from "./layout";
import { bodyColours } from "./palette";

type Pen = CanvasRenderingContext2D;

/** The body is stroked in at most this many pieces: as smooth to the eye as one a segment, and far cheaper. */
const MOST_PIECES = 96;

export function drawBody(pen: Pen, layout: Layout, { body }: Board): void {
  const colourAt = bodyColours(layout.palette);
  const links = body.length - 1;
  const stride = Math.ceil(links / MOST_PIECES);
  // Edges on whole pixels, or the overlapping ends of the strokes would show as bumps.
  pen.lineWidth = layout.cell - 2 * Math.max(1, Math.round(layout.cell / 10));
  pen.lineCap = pen.lineJoin = "round";
  for (let from = 0; from < links; from += stride) {
    const points = Array.from(body.subarray(from, from + stride + 1), (cell) => centreOf(layout, cell));
    const shade = pen.createLinearGradient(...(points[0] as Point), ...(points.at(-1) as Point));
    shade.addColorStop(0, colourAt(from / links));
    shade.addColorStop(1, colourAt((from + points.length - 1) / links));
    pen.strokeStyle = shade;
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    pen.stroke();
  }
}

/** Numbers each segment by its place in the body; the head is 1. */
export function drawBodyOrder(pen: Pen, layout: Layout, { body }: Board): void {
  setLabelFont(pen, layout);
  pen.fillStyle = layout.palette.bodyText;
  body.forEach((cell, index) => pen.fillText(String(body.length - index), ...centreOf(layout, cell)));
}

function drawDisc(pen: Pen, [x, y]: Point, radius: number): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

export function drawFood(pen: Pen, layout: Layout, food: number): void {
  const centre = centreOf(layout, food);
  pen.fillStyle = `${layout.palette.food}38`;
  drawDisc(pen, centre, layout.cell * 0.52);
  pen.fillStyle = layout.palette.food;
  drawDisc(pen, centre, layout.cell * (layout.cell < 30 ? 0.44 : 0.36));
  if (layout.labels !== "cells") return;
  setLabelFont(pen, layout);
  pen.fillStyle = layout.palette.foodText;
  pen.fillText(String(food), ...centre);
}

export function drawHead(pen: Pen, layout: Layout, board: Board): void {
  pen.save();
  pen.translate(...centreOf(layout, headOf(board)));
  pen.rotate((DIRECTIONS.indexOf(board.direction) * Math.PI) / 2);
  pen.scale(layout.cell, layout.cell);
  pen.fillStyle = layout.palette.head;
  pen.beginPath();
  pen.roundRect(-0.47, -0.47, 0.94, 0.94, [0.4, 0.4, 0.2, 0.2]);
  pen.fill();
  pen.strokeStyle = layout.palette.headText;
  pen.lineWidth = 0.11;
  pen.lineCap = pen.lineJoin = "round";
  pen.stroke(new Path2D("M0 .24V-.22M-.2 -.03L0 -.23L.2 -.03"));
  pen.restore();
}

/** Crosses the edge that the head ran into. */
export function drawCrash(pen: Pen, layout: Layout, board: Board): void {
  const [x, y] = centreOf(layout, headOf(board));
  const [right, down] = SCREEN_STEPS[board.direction];
  const cross = new Path2D("M-.16 -.16L.16 .16M.16 -.16L-.16 .16");
  const scale = Math.min(Math.max(layout.cell, 24), 42);
  pen.save();
  const reach = layout.cell / 2 + scale * 0.14;
  pen.translate(x + right * reach, y + down * reach);
  pen.scale(scale, scale);
  pen.fillStyle = layout.palette.crash;
  drawDisc(pen, [0, 0], 0.33);
  pen.strokeStyle = layout.palette.ground[0];
  pen.lineWidth = 0.1;
  pen.lineCap = "round";
  pen.stroke(cross);
  pen.restore();
}
