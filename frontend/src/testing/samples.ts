import type { Policy } from "@/api/policies";
import type {
  Checkpoint,
  Job,
  Phase,
  PhaseDetail,
  PhaseStatus,
  Probe,
  RolloutItem,
  StageDetail,
} from "@/api/types";

export const MOMENT = 1_700_000_000_000;

const ALLOWED = { allowed: true };

export function aPhase(phase: Phase, changes: Partial<PhaseDetail> = {}): PhaseDetail {
  return {
    id: `10/${phase}`,
    trial: null,
    stage_id: 10,
    phase,
    algorithm: phase.toUpperCase(),
    status: "not_started",
    skipped: false,
    teacher_help: null,
    changed_plug_ins: [],
    episode_count: 0,
    best_coverage: null,
    run_id: null,
    recipe: null,
    network: null,
    seed: null,
    device: null,
    last_eval: null,
    eval_pending: false,
    parent: null,
    target_coverage: null,
    fitting_recipes: ["standard", "vision", "fast"],
    ...changes,
  };
}

export const IDLE: Probe = {
  effective_training: false,
  stale_running: false,
  alive: false,
  status: "idle",
  phase: null,
  pid: null,
  heartbeat_at_ms: null,
  last_error: null,
  activity: null,
  done: 0,
  total: 0,
  progress: null,
  lost_episodes: 0,
  round_seconds: null,
  device: null,
  recipe: null,
  estimate: null,
  to_budget: false,
  completing: false,
  ended_by: null,
};

export const TRAINING: Probe = {
  ...IDLE,
  effective_training: true,
  alive: true,
  status: "running",
  phase: "bc",
  activity: "collecting",
  progress: { done: 3, total: 12 },
};

export const ALL_ALLOWED: StageDetail["actions"] = {
  start_bc: ALLOWED,
  start_ppo: ALLOWED,
  stop: ALLOWED,
  resume: ALLOWED,
  complete: ALLOWED,
  reopen: ALLOWED,
  reset: ALLOWED,
};

export function aStage(bc: PhaseStatus, ppo: PhaseStatus, changes: Partial<StageDetail> = {}): StageDetail {
  return {
    stage_id: 10,
    size: 10,
    current_phase: ppo !== "not_started" ? "ppo" : bc !== "not_started" ? "bc" : null,
    algorithm: "PPO",
    bc_skipped: false,
    bc_status: bc,
    ppo_status: ppo,
    bc_episode: 0,
    ppo_episode: 0,
    last_eval: null,
    last_eval_coverage: null,
    updated_at_ms: MOMENT,
    last_status_change_at_ms: MOMENT,
    last_activity_at_ms: MOMENT,
    probe: IDLE,
    has_bc_best_checkpoint: false,
    has_ppo_best_checkpoint: false,
    prev_stage: null,
    phases: { bc: aPhase("bc", { status: bc }), ppo: aPhase("ppo", { status: ppo }) },
    eval_rollouts: [],
    metrics: { bc: [], ppo: [] },
    evals: { bc: [], ppo: [] },
    actions: ALL_ALLOWED,
    ...changes,
  };
}

export function aRollout(rollout_id: string, changes: Partial<RolloutItem> = {}): RolloutItem {
  const checkpoint_id = rollout_id.slice(0, 9);
  const episode = Number(checkpoint_id);
  return {
    rollout_id,
    trial: null,
    checkpoint_id,
    episode,
    stage_id: 10,
    phase: "bc",
    source: "eval",
    coverage: 0.42,
    steps: 1234,
    length_max: 42,
    reward_total: 7.5,
    created_at_ms: MOMENT + episode,
    is_best: false,
    ...changes,
  };
}

export function aCheckpoint(
  type: Checkpoint["type"],
  episode: number,
  changes: Partial<Checkpoint> = {},
): Checkpoint {
  return {
    id: String(episode).padStart(9, "0"),
    type,
    trial: null,
    episode,
    stage_id: 10,
    phase: "bc",
    coverage: 0.5,
    step_count: 100,
    is_best: type === "best",
    created_at_ms: MOMENT + episode,
    path: "",
    available: true,
    has_manual_rollouts: false,
    manual_rollout_count: 0,
    active_job_id: null,
    ...changes,
  };
}

export function aJob(status: Job["status"], changes: Partial<Job> = {}): Job {
  return {
    job_id: "j1",
    trial: null,
    status,
    stage_id: 10,
    phase: "bc",
    checkpoint_id: "000000004",
    progress: { done: 40, total: 100 },
    error: null,
    created_at_ms: MOMENT,
    updated_at_ms: MOMENT,
    ...changes,
  };
}

export function aPolicy(name: string, kind: Policy["kind"] = "checkpoint"): Policy {
  const unknown = { recipe: null, episode: null, coverage: null, games: null, wins: null, network: null };
  const origin = { stage_id: null, phase: null, checkpoint_id: null, run_id: null, seed: null };
  const form = kind === "teacher" ? "built_in" : "checkpoint";
  return { name, kind, form, size: kind === "teacher" ? null : 10, ...unknown, ...origin };
}
