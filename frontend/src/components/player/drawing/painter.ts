import type { Board } from "@/game/types";
import { drawCellNumbers, drawGround } from "./ground";
import { type Layout, sideOf } from "./layout";
import { drawBody, drawBodyOrder, drawCrash, drawFood, drawHead } from "./pieces";

type Pen = CanvasRenderingContext2D;
export type Painter = (board: Board, crashed: boolean) => void;

function sizedPen(canvas: HTMLCanvasElement, layout: Layout): Pen | null {
  canvas.width = canvas.height = Math.round(sideOf(layout) * layout.density);
  const pen = canvas.getContext("2d");
  pen?.scale(layout.density, layout.density);
  return pen;
}

function layer(layout: Layout, draw: (pen: Pen) => void): HTMLCanvasElement {
  const canvas = document.createElement("canvas");
  const pen = sizedPen(canvas, layout);
  if (pen) draw(pen);
  return canvas;
}

function blend(pen: Pen, layout: Layout, image: HTMLCanvasElement, mode: GlobalCompositeOperation): void {
  const side = image.width / layout.density;
  pen.globalCompositeOperation = mode;
  pen.drawImage(image, 0, 0, side, side);
  pen.globalCompositeOperation = "source-over";
}

/** Sizes a canvas and draws the cell numbers once, so that a frame costs no text however large the board. */
export function createPainter(canvas: HTMLCanvasElement, layout: Layout): Painter {
  const pen = sizedPen(canvas, layout);
  const ground = layer(layout, (target) => drawGround(target, layout));
  const bodyNumbers =
    layout.labels === "cells" &&
    layer(layout, (target) => drawCellNumbers(target, layout, layout.palette.bodyText));
  return (board, crashed) => {
    if (!pen) return;
    pen.clearRect(0, 0, sideOf(layout), sideOf(layout));
    drawBody(pen, layout, board);
    if (bodyNumbers) blend(pen, layout, bodyNumbers, "source-atop");
    blend(pen, layout, ground, "destination-over");
    if (layout.labels === "order") drawBodyOrder(pen, layout, board);
    if (board.food !== null) drawFood(pen, layout, board.food);
    drawHead(pen, layout, board);
    if (crashed) drawCrash(pen, layout, board);
  };
}
