/** Reads a rollout file from anywhere. Nothing in it is trusted, and only `meta.size` and the game are needed. */

import { FileReferee, FlawedFile, type Limits } from "./fileReferee";
import { ACTIONS, type CoordinateMeta, type Geometry, PLAYED_MOVES, pointOf, readGeometry } from "./geometry";
import { boardAt, openReplay } from "./replay";
import { type Board, END_REASONS, type EndReason, isForfeit, type Replay, type Rewards } from "./types";

type Fields = Record<string, unknown>;

const SIZES = { least: 4, most: 64 };
const VERSION = 1;
const FULL_STEPS_LIMIT = 2048;
const CONVENTIONS = { coord: "xy", action_space: "relative_lsr", step_state: "pre_action" };
const NEEDED_REWARDS = [
  "hunger_budget",
  "hunger_grace_steps",
  "terminal_incomplete_beta",
  "completion_bonus",
  "distance_shaping",
];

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

function readCoordinates(meta: Fields, trace: Fields): CoordinateMeta {
  const { size, coord_origin, row_dir, col_dir, dir_order } = meta;
  if (Math.max(numberOf(meta.schema_version) ?? 0, numberOf(trace.version) ?? 0) > VERSION)
    throw new FlawedFile("newer");
  if (typeof size !== "number" || !Number.isInteger(size) || size < SIZES.least || size > SIZES.most)
    throw new FlawedFile("size");
  const [field] = Object.entries(CONVENTIONS).find(([name, ours]) => (meta[name] ?? ours) !== ours) ?? [];
  if (field) throw new FlawedFile("convention", { field });
  return { size, coord_origin, row_dir, col_dir, dir_order } as CoordinateMeta;
}

function readRewards(value: unknown): Rewards | undefined {
  const rewards = fieldsOf(value);
  const isSound = [...NEEDED_REWARDS, ...Object.keys(rewards)].every(
    (name) => typeof rewards[name] === "number",
  );
  return isSound ? (value as Rewards) : undefined;
}

function actionOf(given: unknown, numbering: unknown = ACTIONS) {
  const letter = tidy(typeof given === "number" ? listOf(numbering)[given] : given);
  return PLAYED_MOVES.find((action) => action === letter);
}

function judgeTrace(geometry: Geometry, limits: Limits, trace: Fields, moves: unknown[]): FileReferee {
  const referee = new FileReferee(geometry, limits, fieldsOf(trace.start), moves.length);
  const foods = listOf(trace.foods);
  referee.serve(foods[0]);
  for (const letter of moves) {
    referee.move(actionOf(letter));
    const next = foods[referee.start.foods.length];
    if (next !== undefined) referee.serve(next);
  }
  return referee;
}

function judgeSteps(
  geometry: Geometry,
  limits: Limits,
  meta: Fields,
  steps: Fields[],
  made: number,
): FileReferee {
  const boardOf = ({ snake, food, dir }: Fields = {}) => ({ snake, food, dir: tidy(dir) });
  const referee = new FileReferee(geometry, limits, boardOf(steps[0]), made);
  for (const [number, step] of steps.entries()) {
    referee.serve(step.food);
    referee.check(boardOf(step));
    if (number < made) referee.move(actionOf(step.action, meta.action_map));
  }
  const last = steps.at(-1)?.food_next;
  if (last) referee.serve(last);
  return referee;
}

/** The moves decide how a game ended. The summary is believed only about what they cannot show. */
function judge(document: Fields, geometry: Geometry): { referee: FileReferee; ending: EndReason } {
  const [meta, trace] = [fieldsOf(document.meta), fieldsOf(document.trace)];
  const stated = END_REASONS.find((reason) => reason === fieldsOf(document.summary).end_reason);
  const moves = listOf(document.trace ? trace.actions : Array.isArray(document.steps) && document.steps);
  if (moves.length === 0) throw new FlawedFile("no_game");
  const made = moves.length - Number(isForfeit(stated));
  const cap = numberOf(meta.max_steps) ?? 0;
  const limits = { maxSteps: cap >= 1 ? cap : Infinity, starving: meta.starving === true };
  const referee = document.trace
    ? judgeTrace(geometry, limits, trace, moves.slice(0, made))
    : judgeSteps(geometry, limits, meta, moves.map(fieldsOf), made);
  const unseen = isForfeit(stated) || stated === "starved" || stated === "step_cap" ? stated : undefined;
  return { referee, ending: referee.ending ?? unseen ?? "unfinished" };
}

function replayOf(document: Fields): Replay {
  const [meta, given] = [fieldsOf(document.meta), fieldsOf(document.trace)];
  const coordinates = readCoordinates(meta, given);
  const geometry = readGeometry(coordinates);
  const { referee, ending } = judge(document, geometry);
  const points = (cells: number[]) => cells.map((cell) => pointOf(geometry, cell));
  const { snake, direction, foods } = referee.start;
  const actions = referee.actions.join("") + (isForfeit(ending) ? "S" : "");
  const start = { snake: points(snake), dir: direction };
  return openReplay({
    meta: { ...coordinates, max_steps: numberOf(meta.max_steps), rewards: readRewards(meta.rewards) },
    summary: { steps: actions.length, end_reason: ending },
    trace: { version: VERSION, start, actions, foods: points(foods), probabilities: given.probabilities },
  }) as Replay;
}

/** Only a long game may have fewer `steps` than moves: the API gives it with its first few. */
function checkBothForms({ boards, moves, geometry, endReason }: Replay, steps: Fields[]): void {
  const made = moves.length - Number(isForfeit(endReason));
  for (const [step, stated] of steps.slice(0, made).entries()) {
    const { body, food, direction } = boards[step] as Board;
    const snake = Array.from(body, (cell) => pointOf(geometry, cell)).reverse();
    const traced = {
      snake,
      food: pointOf(geometry, food as number),
      dir: direction,
      action: moves[step]?.action,
    };
    const differs = ([name, value]: [string, unknown]) =>
      name in stated && String(stated[name]) !== String(value);
    const [field] = Object.entries(traced).find(differs) ?? [];
    if (field) throw new FlawedFile("contradicts", { step, field });
  }
  if (steps.length > moves.length || (steps.length < made && made <= FULL_STEPS_LIMIT))
    throw new FlawedFile("lengths", { step: Math.min(steps.length, moves.length) });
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
  const replay = replayOf(document);
  const steps = listOf(document.steps).map(fieldsOf);
  if (document.trace && steps.length > 0) checkBothForms(replay, steps);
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
