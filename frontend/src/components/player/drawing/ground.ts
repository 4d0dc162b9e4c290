import { pointOf } from "@/game/geometry";
import { centreOf, type Layout, setLabelFont } from "./layout";

type Pen = CanvasRenderingContext2D;

function drawCells(pen: Pen, layout: Layout): void {
  const { geometry, cell, margin, palette } = layout;
  pen.save();
  pen.beginPath();
  pen.roundRect(margin, margin, geometry.size * cell, geometry.size * cell, Math.min(8, cell / 3));
  pen.clip();
  for (let number = 0; number < geometry.size ** 2; number++) {
    const [x, y] = centreOf(layout, number);
    const [column, row] = pointOf(geometry, number);
    pen.fillStyle = palette.ground[(column + row) % 2 === 0 ? 0 : 1];
    pen.fillRect(x - cell / 2, y - cell / 2, cell, cell);
  }
  pen.restore();
}

function drawCoordinates(pen: Pen, layout: Layout): void {
  const { geometry, cell, margin, palette } = layout;
  pen.font = `500 ${Math.min(11, cell * 0.55)}px Inter, sans-serif`;
  pen.fillStyle = palette.axisText;
  for (let index = 0; index < geometry.size; index++) {
    const [x, y] = centreOf(layout, index * geometry.size + index);
    pen.fillText(String(index), x, margin / 2);
    pen.fillText(String(index), margin / 2, y);
  }
}

export function drawCellNumbers(pen: Pen, layout: Layout, colour: string): void {
  setLabelFont(pen, layout);
  pen.fillStyle = colour;
  for (let number = 0; number < layout.geometry.size ** 2; number++) {
    pen.fillText(String(number), ...centreOf(layout, number));
  }
}

/** Everything that does not change from step to step. */
export function drawGround(pen: Pen, layout: Layout): void {
  setLabelFont(pen, layout);
  drawCells(pen, layout);
  if (layout.margin > 0) drawCoordinates(pen, layout);
  if (layout.labels === "cells") drawCellNumbers(pen, layout, layout.palette.groundText);
}
