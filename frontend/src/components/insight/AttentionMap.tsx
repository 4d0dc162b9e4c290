import "./insight.css";

const LEVELS = [1, 2, 3, 4, 5, 6, 7, 8, 9];

interface AttentionMapProps {
  /** A digit for each cell, row by row as on the screen. */
  attention: string;
  size: number;
  /** A cell's side, and the room round the cells, in CSS pixels. */
  cell: number;
  margin: number;
}

/** Tints each cell by how much a ViT attends to it. One path for each level keeps a large board quick. */
export function AttentionMap({ attention, size, cell, margin }: AttentionMapProps) {
  const squares = (level: number) =>
    Array.from(attention, (digit, index) =>
      Number(digit) === level ? `M${index % size} ${Math.floor(index / size)}h1v1h-1z` : "",
    ).join("");
  const side = size * cell;
  return (
    <svg
      className="attention-map"
      viewBox={`0 0 ${size} ${size}`}
      style={{ left: margin, top: margin, width: side, height: side }}
    >
      {LEVELS.map((level) => (
        <path key={level} data-level={level} d={squares(level)} fillOpacity={level / LEVELS.length} />
      ))}
    </svg>
  );
}
