import { type Action, type Direction, distance, type Geometry, neighbour, turned } from "./geometry";
import type { StepFacts } from "./reward";
import type { Board, EndReason } from "./types";

export interface Start {
  /** From the head to the tail, as files have it. */
  snake: number[];
  direction: Direction;
  foods: number[];
}

/**
 * Plays moves from a start. Every body is a window on the one trail that the head leaves,
 * so a whole game takes memory in proportion to its steps, and any board is at hand at once.
 */
export class Walker {
  private readonly trail: Uint16Array;
  private readonly occupied: Uint8Array;
  private tail = 0;
  private end: number;
  private direction: Direction;
  private eaten = 0;
  private hunger = 0;

  constructor(
    private readonly geometry: Geometry,
    private readonly start: Start,
    steps: number,
  ) {
    this.trail = new Uint16Array(start.snake.length + steps);
    this.trail.set(start.snake.toReversed());
    this.end = start.snake.length;
    this.direction = start.direction;
    this.occupied = new Uint8Array(geometry.size ** 2);
    for (const cell of start.snake) this.occupied[cell] = 1;
  }

  get board(): Board {
    return { body: this.trail.subarray(this.tail, this.end), food: this.food, direction: this.direction };
  }

  /** Returns what the move did, or null if the food that it needs is not on record. */
  step(action: Action): StepFacts | null {
    const { food, geometry } = this;
    if (food === null) return null;
    const head = this.trail[this.end - 1] as number;
    this.direction = turned(this.direction, action);
    const target = neighbour(geometry, head, this.direction);
    this.hunger = target === food ? 0 : this.hunger + 1;
    if (target === null) return this.facts("wall", 0);
    const isTaken = this.occupied[target] && target !== this.trail[this.tail];
    if (isTaken || action === "B") return this.facts("body", 0);
    this.enter(target);
    const closer = distance(geometry, head, food) - distance(geometry, target, food);
    return this.facts(this.end - this.tail === geometry.size ** 2 ? "win" : null, closer);
  }

  /** The step of an agent that gave no move. */
  forfeit(action: Action): StepFacts {
    this.direction = turned(this.direction, action);
    this.hunger += 1;
    return this.facts(null, 0);
  }

  private get food(): number | null {
    return this.start.foods[this.eaten] ?? null;
  }

  private enter(cell: number): void {
    if (cell === this.food) this.eaten += 1;
    else this.occupied[this.trail[this.tail++] as number] = 0;
    this.occupied[cell] = 1;
    this.trail[this.end++] = cell;
  }

  private facts(ending: EndReason | null, closer: number): StepFacts {
    return { ending, closer, ate: this.hunger === 0, hunger: this.hunger, length: this.end - this.tail };
  }
}
