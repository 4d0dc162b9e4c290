import { dataOf, http } from "./client";
import { phaseQuery } from "./phases";
import type { components } from "./schema";
import type { RolloutAddress } from "./types";

type Schemas = components["schemas"];

export type Attribution = Schemas["Attribution"];
export type Explanation = Schemas["Explanation"];
export type LoopDetail = Schemas["LoopDetail"];
export type LoopRun = Schemas["LoopRun"];
export type LoopStart = Schemas["LoopStart"];
export type LoopStatus = LoopRun["status"];
export type Question = Schemas["Question"];

export function isLive({ status }: LoopRun): boolean {
  return status === "queued" || status === "running" || status === "stopping";
}

export function loopLink(run?: number): string {
  return run === undefined ? "/evolve" : `/evolve/${run}`;
}

export function fetchLoopRuns() {
  return dataOf(http.GET("/api/evolve"));
}

export function fetchLoopRun(run: number) {
  return dataOf(http.GET("/api/evolve/{run}", { params: { path: { run } } }));
}

export function startLoop(body: LoopStart) {
  return dataOf(http.POST("/api/evolve", { body }));
}

export function controlLoop(run: number, action: "stop" | "resume") {
  return dataOf(http.POST(`/api/evolve/{run}/${action}`, { params: { path: { run } } }));
}

export function removeLoopRun(run: number) {
  return dataOf(http.POST("/api/evolve/{run}/remove", { params: { path: { run } } }));
}

export function requestExplanation({ rollout_id, ...address }: RolloutAddress) {
  const body = { ...address, ...phaseQuery(address) };
  return dataOf(
    http.POST("/api/rollouts/{rollout_id}/explanation", { params: { path: { rollout_id } }, body }),
  );
}

export function fetchExplanation(job_id: string) {
  return dataOf(http.GET("/api/explanations/{job_id}", { params: { path: { job_id } } }));
}
