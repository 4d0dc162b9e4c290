/** What the pages derive from a stage. Whether an action is allowed is always the server's word. */

import type { Estimate, Phase, PhaseStatus, RolloutItem, Stage, StageAction, StageDetail } from "./types";

export type StageStatus = Exclude<PhaseStatus, "paused">;

export function stageStatus({ bc_status, ppo_status }: Stage): StageStatus {
  if (bc_status === "not_started" && ppo_status === "not_started") return "not_started";
  return bc_status === "completed" && ppo_status === "completed" ? "completed" : "running";
}

export function phaseStatus(stage: Stage, phase: Phase | null): PhaseStatus {
  return phase ? stage[`${phase}_status`] : "not_started";
}

/** The second phase is `ppo` in addresses and names, whatever trains in it. */
export function phaseLabel({ algorithm }: Pick<Stage, "algorithm">, phase: Phase): string {
  return phase === "bc" ? "BC" : algorithm;
}

export function currentLabel(stage: Stage): string | undefined {
  return stage.current_phase ? phaseLabel(stage, stage.current_phase) : undefined;
}

export function startSlot({ bc_status, ppo_status }: Stage): "start_bc" | "start_ppo" | null {
  if (ppo_status !== "not_started") return null;
  if (bc_status === "not_started") return "start_bc";
  return bc_status === "completed" ? "start_ppo" : null;
}

export function phaseActions(stage: Stage) {
  const shown = {
    not_started: [],
    running: ["stop", "resume", "complete"],
    paused: ["stop", "resume", "complete"],
    completed: ["reopen"],
  } as const satisfies Record<PhaseStatus, StageAction[]>;
  return shown[phaseStatus(stage, stage.current_phase)];
}

/** The phase that is training, else the one that was evaluated last. */
export function chartedPhase(stage: Stage): Phase | null {
  const training = phaseStatus(stage, stage.current_phase) === "running";
  return training ? stage.current_phase : (stage.last_eval?.phase ?? null);
}

/** An error stops mattering once its phase is resumed or completed. */
export function hasFailed(stage: Stage): boolean {
  const { stale_running, last_error } = stage.probe;
  return stale_running || (last_error !== null && phaseStatus(stage, stage.current_phase) === "paused");
}

/** The measured pace, for as long as its phase can train further. */
export function currentEstimate(stage: Stage): Estimate | null {
  const { current_phase, probe } = stage;
  const open = ["running", "paused"].includes(phaseStatus(stage, current_phase));
  return open && probe.phase === current_phase ? probe.estimate : null;
}

export function bestThenNewest(rollouts: readonly RolloutItem[]): RolloutItem[] {
  return rollouts.toSorted(
    (one, other) =>
      Number(other.is_best) - Number(one.is_best) ||
      other.created_at_ms - one.created_at_ms ||
      one.rollout_id.localeCompare(other.rollout_id, "en", { numeric: true }),
  );
}

export function currentRollouts(stage: StageDetail): RolloutItem[] {
  return bestThenNewest(stage.eval_rollouts.filter(({ phase }) => phase === stage.current_phase));
}

/** The best game of the newest eval. */
export function showcase(stage: StageDetail): RolloutItem | undefined {
  return currentRollouts(stage).toSorted(
    (one, other) => other.episode - one.episode || other.coverage - one.coverage || one.steps - other.steps,
  )[0];
}

/** The stage being worked on: the one that is training, else the one last active, else the first. */
export function currentStage(stages: readonly Stage[]): Stage | undefined {
  const started = stages.filter((stage) => stage.current_phase !== null);
  const newest = started.toSorted((one, other) => other.last_activity_at_ms - one.last_activity_at_ms)[0];
  return stages.find(({ probe }) => probe.effective_training) ?? newest ?? stages[0];
}
