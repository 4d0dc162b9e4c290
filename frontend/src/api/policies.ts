import { dataOf, http } from "./client";
import type { components } from "./schema";
import type { PhaseAddress } from "./types";

type Schemas = components["schemas"];

export type Pin = Schemas["Pin"];
export type Policy = Schemas["Policy"];
export type Pretrained = Schemas["Pretrained"];

export const TEACHER = "teacher:tree";

export function checkpointName({ stage_id, phase }: PhaseAddress, id: string): string {
  return `${stage_id}/${phase}/${id}`;
}

/** The best checkpoint that the user has trained furthest, or else the first policy listed. */
export function ownBest(policies: readonly Policy[]): Policy | undefined {
  return (
    policies.findLast(({ kind, name }) => kind === "checkpoint" && name.endsWith("/best")) ?? policies[0]
  );
}

export function fetchPolicies() {
  return dataOf(http.GET("/api/policies"));
}

export function fetchPretrained() {
  return dataOf(http.GET("/api/pretrained"));
}

export async function fetchPretrainedGame(id: string) {
  const params = { path: { pretrained_id: id }, query: { limit: 0 } };
  return (await dataOf(http.GET("/api/pretrained/{pretrained_id}/game", { params }))).rollout;
}

export function fetchPins() {
  return dataOf(http.GET("/api/pins"));
}

export function addPin(policy: string, name: string) {
  return dataOf(http.POST("/api/pins", { body: { policy, name } }));
}

export function removePin(name: string) {
  return dataOf(http.POST("/api/pins/{name}/remove", { params: { path: { name } } }));
}
