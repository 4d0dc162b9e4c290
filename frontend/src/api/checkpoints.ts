import { dataOf, http } from "./client";
import { phaseQuery } from "./phases";
import type { PhaseAddress } from "./types";

export const MANUAL_ROLLOUTS = 10;

export function fetchCheckpoints(address: PhaseAddress) {
  return dataOf(http.GET("/api/checkpoints", { params: { query: phaseQuery(address) } }));
}

export function generateRollouts(address: PhaseAddress, checkpoint_id: string) {
  const body = { ...phaseQuery(address), count: MANUAL_ROLLOUTS, source: "manual" };
  return dataOf(
    http.POST("/api/checkpoints/{checkpoint_id}/rollouts", { params: { path: { checkpoint_id } }, body }),
  );
}

export function fetchJob(job_id: string) {
  return dataOf(http.GET("/api/jobs/{job_id}", { params: { path: { job_id } } }));
}
