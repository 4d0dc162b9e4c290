import type { Insight, Meal } from "@/api/insights";
import type { Span } from "@/components/player/Timeline";
import { type Action, ACTIONS } from "@/game/geometry";

/** The teacher's view of a move. Where it knows none to be safe, its own is only a `guess`. */
export type Standing = "best" | "guess" | "safe" | "unsafe";

export interface MoveThought {
  action: Action;
  probability: number | null;
  standing: Standing;
}

/** What is thought of one position. */
export interface Thought {
  /** Left, straight and right. */
  moves: readonly MoveThought[];
  /** A ViT's: a digit for each cell. */
  attention: string | null;
}

/** Null for a step outside the insight's window. */
export function thoughtAt(insight: Insight, step: number): Thought | null {
  const index = step - insight.offset;
  const safe = insight.safe_moves[index];
  if (safe === undefined) return null;
  const standingOf = (action: Action): Standing => {
    if (action === insight.teacher_moves[index]) return safe.includes(action) ? "best" : "guess";
    return safe.includes(action) ? "safe" : "unsafe";
  };
  const moves = ACTIONS.map((action, move) => ({
    action,
    probability: insight.probabilities?.[index]?.[move] ?? null,
    standing: standingOf(action),
  }));
  return { moves, attention: insight.attention?.[index] ?? null };
}

/** The steps beyond the teacher's. It is negative for a quicker route, and 0 where there is nothing to compare. */
export function extraSteps({ steps, teacher_steps, eaten }: Meal): number {
  const extra = steps - (teacher_steps ?? steps);
  return eaten ? extra : Math.max(extra, 0);
}

/** From where the teacher would have eaten each food, until the game did. */
export function wastedSpans(meals: readonly Meal[]): Span[] {
  return meals
    .filter((meal) => extraSteps(meal) > 0)
    .map((meal) => ({ from: meal.step + meal.steps - extraSteps(meal), to: meal.step + meal.steps }));
}
