/** The console's own addresses, which hold all that a page needs to survive a reload. */

import { parseWhole } from "@/lib/numbers";
import { type Phase, PHASES, type RolloutAddress, SOURCES } from "./types";

export function stageLink(stageId: number): string {
  return `/stages/${stageId}`;
}

export function checkpointsLink(stageId: number | null, phase?: Phase | null, checkpoint?: string): string {
  if (stageId === null) return "/checkpoints";
  const query = new URLSearchParams({ stage_id: String(stageId) });
  if (phase) query.set("phase", phase);
  if (checkpoint) query.set("checkpoint", checkpoint);
  return `/checkpoints?${query}`;
}

export function rolloutLink({ rollout_id, stage_id, phase, source }: RolloutAddress, step?: number): string {
  const query = new URLSearchParams({ stage_id: String(stage_id), phase, source });
  if (step !== undefined) query.set("step", String(step));
  return `/rollouts/${encodeURIComponent(rollout_id)}?${query}`;
}

export function readPhase(query: URLSearchParams): Phase | undefined {
  return PHASES.find((phase) => phase === query.get("phase"));
}

export function readRolloutAddress(rollout_id: string, query: URLSearchParams): RolloutAddress | null {
  const stage_id = parseWhole(query.get("stage_id"));
  const phase = readPhase(query);
  const source = SOURCES.find((name) => name === query.get("source"));
  return stage_id !== null && phase && source ? { rollout_id, stage_id, phase, source } : null;
}
