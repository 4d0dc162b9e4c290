/** Directions as a viewer sees them, clockwise, and how a rollout's coordinates lie on the screen. */

export const DIRECTIONS = ["U", "R", "D", "L"] as const;
export const ACTIONS = ["L", "S", "R"] as const;
/** A bot that names a direction can also turn back into its neck, which is always a collision. */
export const PLAYED_MOVES = [...ACTIONS, "B"] as const;

export type Direction = (typeof DIRECTIONS)[number];
export type Action = (typeof PLAYED_MOVES)[number];
export type Point = readonly [x: number, y: number];

export interface Geometry {
  size: number;
  /** 1 when x grows to the right, -1 when it grows to the left. */
  xSign: 1 | -1;
  /** 1 when y grows downwards, -1 when it grows upwards. */
  ySign: 1 | -1;
  /** Names the directions of a file that numbers them. */
  directionOrder: readonly string[];
}

export interface CoordinateMeta {
  size: number;
  coord_origin?: string;
  row_dir?: string;
  col_dir?: string;
  dir_order?: readonly string[];
}

export const SCREEN_STEPS: Record<Direction, Point> = { U: [0, -1], R: [1, 0], D: [0, 1], L: [-1, 0] };

export function readGeometry(meta: CoordinateMeta): Geometry {
  const origin = String(meta.coord_origin ?? "top-left");
  const rowsGoUp = meta.row_dir ? meta.row_dir === "up" : origin.includes("bottom");
  const columnsGoLeft = meta.col_dir ? meta.col_dir === "left" : origin.includes("right");
  return {
    size: meta.size,
    xSign: columnsGoLeft ? -1 : 1,
    ySign: rowsGoUp ? -1 : 1,
    directionOrder: meta.dir_order ?? DIRECTIONS,
  };
}

export function readDirection(geometry: Geometry, value: unknown): Direction | null {
  const name = /^\d$/.test(String(value)) ? geometry.directionOrder[Number(value)] : value;
  return DIRECTIONS.find((direction) => direction === name) ?? null;
}

/** Returns the row-major number of `[x, y]`, or null for anything that is not a cell of the board. */
export function readCell({ size }: Geometry, value: unknown): number | null {
  if (!Array.isArray(value) || value.length !== 2) return null;
  const onBoard = value.every((part) => Number.isInteger(part) && part >= 0 && part < size);
  return onBoard ? value[1] * size + value[0] : null;
}

/** Returns the cells' numbers, or null unless there is at least one and all are on the board. */
export function readCells(geometry: Geometry, value: unknown): number[] | null {
  if (!Array.isArray(value) || value.length === 0) return null;
  const cells = value.map((point) => readCell(geometry, point));
  return cells.every((cell) => cell !== null) ? cells : null;
}

export function pointOf({ size }: Geometry, cell: number): Point {
  return [cell % size, Math.floor(cell / size)];
}

/** Turns coordinates into a column and row on the screen, and back again. */
export function mirrored({ size, xSign, ySign }: Geometry, [x, y]: Point): Point {
  return [xSign > 0 ? x : size - 1 - x, ySign > 0 ? y : size - 1 - y];
}

export function turned(direction: Direction, action: Action): Direction {
  const quarterTurns = DIRECTIONS.indexOf(direction) + PLAYED_MOVES.indexOf(action) + 3;
  return DIRECTIONS[quarterTurns % 4] as Direction;
}

/** Returns the next cell in a direction, or null where there is a wall. */
export function neighbour(geometry: Geometry, cell: number, direction: Direction): number | null {
  const [x, y] = pointOf(geometry, cell);
  const [right, down] = SCREEN_STEPS[direction];
  return readCell(geometry, [x + right * geometry.xSign, y + down * geometry.ySign]);
}

export function distance(geometry: Geometry, from: number, to: number): number {
  const [fromX, fromY] = pointOf(geometry, from);
  const [toX, toY] = pointOf(geometry, to);
  return Math.abs(fromX - toX) + Math.abs(fromY - toY);
}
