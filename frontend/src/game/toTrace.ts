import { mirrored, pointOf } from "./geometry";
import { boardAt } from "./replay";
import { isForfeit, type Replay } from "./types";

/** A game in the fewest words that the server takes, with rows that go down whatever its file's did. */
export function bareRollout(replay: Replay) {
  const { geometry, moves, meals, endReason } = replay;
  const place = (cell: number) => mirrored(geometry, pointOf(geometry, cell));
  const { body, direction } = boardAt(replay, 0);
  const made = isForfeit(endReason) ? moves.slice(0, -1) : moves;
  const foods = [0, ...meals].map((step) => boardAt(replay, step).food).filter((food) => food !== null);
  return {
    meta: { size: geometry.size },
    trace: {
      start: { snake: Array.from(body, place).reverse(), dir: direction },
      actions: made.map(({ action }) => action).join(""),
      foods: foods.map(place),
    },
  };
}
