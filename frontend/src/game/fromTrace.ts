import { ACTIONS, type Geometry, PLAYED_MOVES, readCells, readDirection } from "./geometry";
import { stepReward } from "./reward";
import { type Course, END_REASONS, isForfeit, type RolloutDocument } from "./types";
import { type Start, Walker } from "./walker";

const TRACE_VERSION = 1;

interface Trace {
  version?: unknown;
  start?: { snake?: unknown; dir?: unknown };
  actions?: unknown;
  foods?: unknown;
  probabilities?: unknown;
}

function readStart(geometry: Geometry, trace: Trace): Start | null {
  const snake = readCells(geometry, trace.start?.snake);
  const direction = readDirection(geometry, trace.start?.dir);
  const foods = readCells(geometry, trace.foods);
  return trace.version === TRACE_VERSION && snake && direction && foods ? { snake, direction, foods } : null;
}

function decodeBytes(base64: unknown): string {
  try {
    return typeof base64 === "string" ? atob(base64) : "";
  } catch {
    return "";
  }
}

function probabilitiesAt(bytes: string, step: number): number[] | null {
  if (bytes.length < 3 * (step + 1)) return null;
  return ACTIONS.map((_, index) => bytes.charCodeAt(3 * step + index) / 255);
}

/** Expands a trace as far as it is sound. */
export function courseFromTrace(document: RolloutDocument, geometry: Geometry): Course {
  const trace = document.trace as Trace;
  const start = readStart(geometry, trace);
  if (!start) return { boards: [], moves: [] };
  const letters = typeof trace.actions === "string" ? trace.actions : "";
  const bytes = decodeBytes(trace.probabilities);
  const recordedEnding = END_REASONS.find((reason) => reason === document.summary.end_reason) ?? "step_cap";
  const walker = new Walker(geometry, start, letters.length);
  const course: Course = { boards: [walker.board], moves: [] };
  for (let step = 0; step < Math.min(letters.length, document.summary.steps); step++) {
    const action = PLAYED_MOVES.find((name) => name === letters[step]);
    const done = step === document.summary.steps - 1;
    const facts =
      action && (done && isForfeit(recordedEnding) ? walker.forfeit(action) : walker.step(action));
    if (!action || !facts || (facts.ending && !done)) break;
    const reward = stepReward(document.meta, done ? { ...facts, ending: recordedEnding } : facts);
    course.moves.push({ action, reward, done, probabilities: probabilitiesAt(bytes, step) });
    course.boards.push(walker.board);
  }
  return course;
}
