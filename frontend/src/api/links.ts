/** The console's own addresses, which hold all that a page needs to survive a reload. */

import { parseWhole } from "@/lib/numbers";
import { COMPARISON_NUMBERS, type ComparisonRequest } from "./comparisons";
import { type Phase, PHASES, type RolloutAddress, SOURCES } from "./types";

export function stageLink(stageId: number): string {
  return `/stages/${stageId}`;
}

export const PINS_LINK = "/pins";

function phaseLink(path: string, stageId: number | null, phase?: Phase | null, checkpoint?: string): string {
  if (stageId === null) return path;
  const query = new URLSearchParams({ stage_id: String(stageId) });
  if (phase) query.set("phase", phase);
  if (checkpoint) query.set("checkpoint", checkpoint);
  return `${path}?${query}`;
}

export function checkpointsLink(stageId: number | null, phase?: Phase | null, checkpoint?: string): string {
  return phaseLink("/checkpoints", stageId, phase, checkpoint);
}

export function historyLink(stageId: number | null, phase?: Phase | null): string {
  return phaseLink("/history", stageId, phase);
}

export function rolloutLink({ rollout_id, stage_id, phase, source, created_at_ms }: RolloutAddress): string {
  const query = new URLSearchParams({ stage_id: String(stage_id), phase, source });
  if (created_at_ms !== undefined) query.set("created_at_ms", String(created_at_ms));
  return `/rollouts/${encodeURIComponent(rollout_id)}?${query}`;
}

export function pretrainedLink(id: string): string {
  return `/pretrained/${id}`;
}

export function comparisonLink(id?: string): string {
  return id === undefined ? "/compare" : `/compare/${encodeURIComponent(id)}`;
}

export function newComparisonLink(request: Partial<ComparisonRequest>): string {
  const query = new URLSearchParams(request.policies?.map((name) => ["policy", name]));
  for (const name of COMPARISON_NUMBERS) if (request[name] != null) query.set(name, String(request[name]));
  return `${comparisonLink()}?${query}`;
}

export function readPhase(query: URLSearchParams): Phase | undefined {
  return PHASES.find((phase) => phase === query.get("phase"));
}

export function readRolloutAddress(rollout_id: string, query: URLSearchParams): RolloutAddress | null {
  const stage_id = parseWhole(query.get("stage_id"));
  const phase = readPhase(query);
  const source = SOURCES.find((name) => name === query.get("source"));
  const created_at_ms = parseWhole(query.get("created_at_ms")) ?? undefined;
  return stage_id !== null && phase && source ? { rollout_id, stage_id, phase, source, created_at_ms } : null;
}
