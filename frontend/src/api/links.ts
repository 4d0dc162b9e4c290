/** The console's own addresses, which hold all that a page needs to survive a reload. */

import { parseWhole } from "@/lib/numbers";
import { type ComparedGame, COMPARISON_NUMBERS, type ComparisonRequest } from "./comparisons";
import { trialIn } from "./phases";
import { type Phase, type PhaseAddress, PHASES, type RolloutAddress, SOURCES } from "./types";

export function stageLink(stageId: number): string {
  return `/stages/${stageId}`;
}

export const PINS_LINK = "/pins";
export const OPEN_LINK = "/open";

/** A phase, or a stage whose page chooses the phase. */
export type Place = Omit<PhaseAddress, "phase"> & { phase?: Phase | null };

function queryOf(values: Record<string, string | number | null | undefined>): URLSearchParams {
  return new URLSearchParams(
    Object.entries(values).flatMap(([name, it]) => (it == null ? [] : [[name, String(it)]])),
  );
}

function phaseLink(path: string, place: Place | undefined, checkpoint?: string): string {
  if (!place) return path;
  const { stage_id, phase, trial } = place;
  return `${path}?${queryOf({ stage_id, phase, trial, checkpoint })}`;
}

export function checkpointsLink(place?: Place, checkpoint?: string): string {
  return phaseLink("/checkpoints", place, checkpoint);
}

export function historyLink(place?: Place): string {
  return phaseLink("/history", place);
}

export function experimentLink(number?: number): string {
  return number === undefined ? "/experiments" : `/experiments/${number}`;
}

/** The form for a new experiment: empty, or filled in like another. */
export function newExperimentLink(like?: number): string {
  return `${experimentLink()}?new=${like ?? ""}`;
}

/** The trial `experiments/3/v1-s0` is at /experiments/3-v1-s0. */
export function trialLink(trial: string): string {
  return `/${trial.replace("/v", "-v")}`;
}

export function readTrialId(id: string) {
  return trialIn(`experiments/${id.replace("-v", "/v")}`);
}

export function rolloutLink(address: RolloutAddress): string {
  const { rollout_id, stage_id, phase, source, trial, created_at_ms } = address;
  const query = queryOf({ stage_id, phase, source, trial, created_at_ms });
  return `/rollouts/${encodeURIComponent(rollout_id)}?${query}`;
}

export function pretrainedLink(id: string): string {
  return `/pretrained/${id}`;
}

export function comparisonLink(id?: string): string {
  return id === undefined ? "/compare" : `/compare/${encodeURIComponent(id)}`;
}

/** One game in the player. The comparison's own query comes along, to lead back to the same pair. */
export function comparedGameLink(
  { comparison_id, policy, game }: ComparedGame,
  from: URLSearchParams,
  why?: string,
): string {
  const query = queryOf({ pair: from.get("pair"), game: game + 1, policy: policy + 1, why });
  return `${comparisonLink(comparison_id)}?${query}`;
}

export function newComparisonLink(request: Partial<ComparisonRequest>): string {
  const query = new URLSearchParams(request.policies?.map((name) => ["policy", name]));
  for (const name of [...COMPARISON_NUMBERS, "move_seconds"] as const)
    if (request[name] != null) query.set(name, String(request[name]));
  return `${comparisonLink()}?${query}`;
}

export function readPhase(query: URLSearchParams): Phase | undefined {
  return PHASES.find((phase) => phase === query.get("phase"));
}

export function readTrial(query: URLSearchParams): string | undefined {
  return query.get("trial") || undefined;
}

export function readRolloutAddress(rollout_id: string, query: URLSearchParams): RolloutAddress | null {
  const stage_id = parseWhole(query.get("stage_id"));
  const phase = readPhase(query);
  const source = SOURCES.find((name) => name === query.get("source"));
  const created_at_ms = parseWhole(query.get("created_at_ms")) ?? undefined;
  if (stage_id === null || !phase || !source) return null;
  return { rollout_id, stage_id, phase, source, trial: readTrial(query), created_at_ms };
}
