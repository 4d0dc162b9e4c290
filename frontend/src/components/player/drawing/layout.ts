import { type Geometry, mirrored, type Point, pointOf, readCell } from "@/game/geometry";
import type { Palette } from "./palette";

/** What is written in the cells. */
export const LABELS = ["cells", "order", "none"] as const;
export type Labels = (typeof LABELS)[number];

/** Room for the coordinates along the top and the left, in CSS pixels. */
export const AXIS_ROOM = 22;

/** How a board is to be drawn. Lengths are CSS pixels, each `density` pixels of the canvas. */
export interface Layout {
  geometry: Geometry;
  cell: number;
  margin: number;
  density: number;
  labels: Labels;
  palette: Palette;
}

export function sideOf({ geometry, cell, margin }: Layout): number {
  return geometry.size * cell + 2 * margin;
}

export function centreOf({ geometry, cell, margin }: Layout, number: number): Point {
  const [column, row] = mirrored(geometry, pointOf(geometry, number));
  return [margin + (column + 0.5) * cell, margin + (row + 0.5) * cell];
}

export function cellUnder({ geometry, cell, margin }: Layout, [x, y]: Point): number | null {
  return readCell(
    geometry,
    mirrored(geometry, [Math.floor((x - margin) / cell), Math.floor((y - margin) / cell)]),
  );
}

export function setLabelFont(pen: CanvasRenderingContext2D, { geometry, cell }: Layout): void {
  const digits = String(geometry.size ** 2 - 1).length;
  pen.font = `500 ${Math.min(cell * 0.46, (cell * 1.18) / digits, 7 + cell / 9)}px Inter, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
}
