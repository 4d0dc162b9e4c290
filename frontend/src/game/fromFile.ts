/**
 * Reads a rollout file from anywhere. Its moves are replayed as any game's are, and all else that it states
 * is held against that replay. The server's referee is not asked: parsing a large file would stall it.
 */

import { STARVING_LAPS } from "./engine";
import { ACTIONS, type CoordinateMeta, type Geometry, PLAYED_MOVES, readGeometry } from "./geometry";
import { distance, neighbour, readCell, readCells, readDirection } from "./geometry";
import { boardAt, openReplay, visibleEnding } from "./replay";
import { isSize } from "./states";
import { type Board, END_REASONS, type EndReason, isForfeit, type Replay, type Rewards } from "./types";

type Fields = Record<string, unknown>;

const VERSION = 1;
const FULL_STEPS_LIMIT = 2048;
const CONVENTIONS = { coord: "xy", action_space: "relative_lsr", step_state: "pre_action" };
const NO_MOVE = "?";
const NEEDED_REWARDS = [
  "hunger_budget",
  "hunger_grace_steps",
  "terminal_incomplete_beta",
  "completion_bonus",
  "distance_shaping",
];

export type Flaw =
  | "too_large"
  | "not_json"
  | "no_meta"
  | "size"
  | "newer"
  | "convention"
  | "no_game"
  | "snake"
  | "dir"
  | "food"
  | "action"
  | "differs"
  | "contradicts"
  | "lengths"
  | "ended";

export class FlawedFile extends Error {
  constructor(
    readonly flaw: Flaw,
    readonly where: { step?: number; field?: string } = {},
  ) {
    super(flaw);
  }
}

function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) || typeof value === "string" ? [...value] : [];
}

function numberOf(value: unknown): number | undefined {
  return typeof value === "number" ? value : undefined;
}

function tidy(letter: unknown): unknown {
  return typeof letter === "string" ? letter.normalize("NFKC").trim().toUpperCase() : letter;
}

function letterOf(action: unknown, numbering: unknown = ACTIONS): string {
  const letter = tidy(typeof action === "number" ? listOf(numbering)[action] : action);
  return PLAYED_MOVES.find((move) => move === letter) ?? NO_MOVE;
}

function readRewards(value: unknown): Rewards | undefined {
  const rewards = fieldsOf(value);
  const isSound = [...NEEDED_REWARDS, ...Object.keys(rewards)].every(
    (name) => typeof rewards[name] === "number",
  );
  return isSound ? (value as Rewards) : undefined;
}

function readMeta(meta: Fields, trace: Fields) {
  if (Math.max(numberOf(meta.schema_version) ?? 0, numberOf(trace.version) ?? 0) > VERSION)
    throw new FlawedFile("newer");
  if (!isSize(meta.size)) throw new FlawedFile("size");
  const [field] = Object.entries(CONVENTIONS).find(([name, ours]) => (meta[name] ?? ours) !== ours) ?? [];
  if (field) throw new FlawedFile("convention", { field });
  const coordinates = { ...meta, size: meta.size } as CoordinateMeta;
  return { ...coordinates, max_steps: numberOf(meta.max_steps), rewards: readRewards(meta.rewards) };
}

function traceOfSteps(steps: Fields[], numbering: unknown): Fields {
  const foods = [...steps.map(({ food }) => food), steps.at(-1)?.food_next];
  return {
    start: steps[0],
    actions: steps.map(({ action }) => letterOf(action, numbering)),
    foods: foods.filter((food, step) => String(food) !== String(foods[step - 1])),
  };
}

/** With a start that is sound, and the foods as far as they are. */
function readTrace(geometry: Geometry, given: Fields, forfeited: boolean) {
  const letters = listOf(given.actions).map((action) => letterOf(action));
  if (letters.length === 0) throw new FlawedFile("no_game");
  const { snake, dir } = fieldsOf(given.start);
  const cells = readCells(geometry, snake) ?? [];
  const joined = cells.slice(1).every((cell, at) => distance(geometry, cell, cells[at] as number) === 1);
  if (cells.length < 2 || !joined || new Set(cells).size < cells.length)
    throw new FlawedFile("snake", { step: 0 });
  const direction = readDirection(geometry, tidy(dir));
  if (!direction || neighbour(geometry, cells[1] as number, direction) !== cells[0])
    throw new FlawedFile("dir", { step: 0 });
  const stated = listOf(given.foods).slice(0, geometry.size ** 2 - cells.length);
  const unsound = stated.findIndex((food) => readCell(geometry, food) === null);
  const foods = unsound < 0 ? stated : stated.slice(0, unsound);
  if (foods.length === 0) throw new FlawedFile("food", { step: 0 });
  const actions = (forfeited ? letters.with(-1, "S") : letters).join("");
  return { ...given, version: VERSION, start: { snake, dir: direction }, actions, foods };
}

/** Beside a trace, a step may leave out what it likes. */
function checkBoards(replay: Replay, steps: Fields[], numbering: unknown, besideTrace: boolean): void {
  const { geometry, boards, moves, endReason } = replay;
  for (const [step, { body, food, direction }] of boards.entries()) {
    const isNewFood = body.length !== boards[step - 1]?.body.length;
    if (isNewFood && food !== null && body.includes(food)) throw new FlawedFile("food", { step });
    const [stated, move] = [steps[step], moves[step]];
    if (!stated || step === replay.totalSteps) continue;
    const agrees = {
      snake: readCells(geometry, stated.snake)?.reverse().join() === body.join(),
      food: readCell(geometry, stated.food) === food,
      dir: readDirection(geometry, tidy(stated.dir)) === direction,
      action:
        !move || (move.done && isForfeit(endReason)) || letterOf(stated.action, numbering) === move.action,
    };
    const [field] =
      Object.entries(agrees).find(([name, same]) => !same && (!besideTrace || name in stated)) ?? [];
    if (field) throw new FlawedFile(besideTrace ? "contradicts" : "differs", { step, field });
  }
}

/** Says why a replay stopped short. Only a long game may have fewer `steps`: the API gives its first few. */
function checkWhole({ boards, moves, complete, endReason }: Replay, actions: string, steps: number): void {
  const step = moves.length;
  if (actions[step] === NO_MOVE) throw new FlawedFile("action", { step });
  if (!complete && (boards[step] as Board).food === null) throw new FlawedFile("food", { step });
  if (!complete) throw new FlawedFile("ended", { step: step + 1 });
  const made = step - Number(isForfeit(endReason));
  if (steps > step || (steps > 0 && steps < made && made <= FULL_STEPS_LIMIT))
    throw new FlawedFile("lengths", { step: Math.min(steps, step) });
}

/** The moves decide how a game ended. The summary is believed only about what they cannot show. */
function endingOf({ geometry, boards, moves, meals }: Replay, meta: Fields, stated: EndReason): EndReason {
  const patience = meta.starving === true ? STARVING_LAPS * geometry.size ** 2 : Infinity;
  const lastMeal = [0, ...meals].find((meal, next) => (meals[next] ?? Infinity) - meal > patience);
  const starvesAt = (lastMeal ?? 0) + patience;
  const cap = numberOf(meta.max_steps) ?? 0;
  const limit = Math.min(starvesAt, cap >= 1 ? cap : Infinity);
  if (moves.length > limit) throw new FlawedFile("ended", { step: limit });
  if (isForfeit(stated)) return stated;
  const visible = visibleEnding(geometry, boards);
  if (visible) return visible;
  if (moves.length === limit) return limit === starvesAt ? "starved" : "step_cap";
  return stated === "starved" || stated === "step_cap" ? stated : "unfinished";
}

function replayOf(document: Fields, steps: Fields[]): Replay {
  const given = fieldsOf(document.meta);
  const meta = readMeta(given, fieldsOf(document.trace));
  const stated = END_REASONS.find((end) => end === fieldsOf(document.summary).end_reason) ?? "unfinished";
  const told = document.trace ? fieldsOf(document.trace) : traceOfSteps(steps, given.action_map);
  const trace = readTrace(readGeometry(meta), told, isForfeit(stated));
  const endingIn = (end_reason: EndReason) =>
    openReplay({ meta, trace, summary: { steps: trace.actions.length, end_reason } }) as Replay;
  const replay = endingIn(stated);
  checkBoards(replay, steps, given.action_map, Boolean(document.trace));
  checkWhole(replay, trace.actions, steps.length);
  const ending = endingOf(replay, given, stated);
  // The last move's reward depends on the ending.
  return ending === stated ? replay : endingIn(ending);
}

/** A file that was trimmed by hand still has the whole game's summary. */
function totalReward({ moves }: Replay, summary: Fields): number | undefined {
  const total = moves.reduce((sum, { reward }) => sum + (reward ?? NaN), 0);
  if (!Number.isNaN(total)) return total;
  return summary.steps === moves.length ? numberOf(summary.reward_total) : undefined;
}

/** Throws a `FlawedFile` unless the whole game is possible. */
export function readGameFile(content: unknown) {
  const document = fieldsOf(content);
  if (typeof document.meta !== "object" || document.meta === null) throw new FlawedFile("no_meta");
  const { seed, policy } = fieldsOf(document.meta);
  const steps = Array.isArray(document.steps) ? document.steps.map(fieldsOf) : [];
  const replay = replayOf(document, steps);
  // Steps that begin in mid-game do not show how hungry the snake was, so their own rewards come first.
  for (const [step, move] of replay.moves.entries())
    move.reward = (document.trace ? move.reward : null) ?? numberOf(steps[step]?.reward) ?? move.reward;
  const { size } = replay.geometry;
  const { length } = boardAt(replay, Infinity).body;
  const reward_total = totalReward(replay, fieldsOf(document.summary));
  return {
    meta: { size, seed: numberOf(seed), policy: typeof policy === "string" ? policy : undefined },
    summary: { coverage: length / size ** 2, length_max: length, steps: replay.totalSteps, reward_total },
    replay,
  };
}

export type FileGame = ReturnType<typeof readGameFile>;
