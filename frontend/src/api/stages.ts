import { dataOf, http, patiently } from "./client";
import { phaseParameters } from "./phases";
import type { PhaseAddress, StageAction, StageDetail, StartOptions, Switch } from "./types";

const LOG_LINES = 40;

export function fetchStages() {
  return dataOf(http.GET("/api/stages"));
}

export function fetchStage(stage_id: number) {
  return dataOf(http.GET("/api/stages/{stage_id}", { params: { path: { stage_id } } }));
}

export function addStage(size: number) {
  return dataOf(http.POST("/api/stages", { body: { size } }));
}

export function removeStage(stage_id: number) {
  return dataOf(http.POST("/api/stages/{stage_id}/remove", { params: { path: { stage_id } } }));
}

export function fetchLog(address: PhaseAddress) {
  const { path, query } = phaseParameters(address);
  return dataOf(
    http.GET("/api/stages/{stage_id}/{phase}/log", {
      params: { path, query: { ...query, lines: LOG_LINES } },
    }),
  );
}

export function startPhase(path: PhaseAddress, body: StartOptions) {
  return dataOf(http.POST("/api/stages/{stage_id}/{phase}/start", { params: { path }, body }));
}

export function skipEval(path: PhaseAddress) {
  const body = { skip_eval: true };
  return dataOf(http.POST("/api/stages/{stage_id}/{phase}/stop", { params: { path }, body }));
}

export function fetchSwitchPlan(stage_id: number, query: Switch) {
  return dataOf(http.GET("/api/stages/{stage_id}/switch/plan", { params: { path: { stage_id }, query } }));
}

/** The answer waits for the old run to end. */
export function switchRecipe(stage_id: number, body: Switch) {
  const params = { path: { stage_id } };
  return dataOf(http.POST("/api/stages/{stage_id}/switch", { params, body, fetch: patiently }));
}

/** Names the phase on the button where it can, so that a page that is out of date cannot act on another. */
export function controlStage(stage: StageDetail, action: StageAction, options: StartOptions = {}) {
  const { stage_id } = stage;
  const params = { path: { stage_id } };
  if (action === "reopen") return dataOf(http.POST("/api/stages/{stage_id}/reopen", { params }));
  if (action === "reset") {
    const phase = stage.current_phase;
    const body = {
      phase: phase ?? "none",
      run_id: (phase && stage.phases[phase].run_id) ?? undefined,
    } as const;
    return dataOf(http.POST("/api/stages/{stage_id}/reset", { params, body }));
  }
  if (action === "start_bc" || action === "start_ppo") {
    return startPhase({ stage_id, phase: action === "start_bc" ? "bc" : "ppo" }, options);
  }
  const path: PhaseAddress = { stage_id, phase: stage.current_phase ?? "bc" };
  return dataOf(http.POST(`/api/stages/{stage_id}/{phase}/${action}`, { params: { path } }));
}
