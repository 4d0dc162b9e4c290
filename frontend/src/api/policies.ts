import { dataOf, http } from "./client";
import { phaseName } from "./phases";
import type { components } from "./schema";
import type { PhaseAddress } from "./types";

type Schemas = components["schemas"];

export type Pin = Schemas["Pin"];
export type Policy = Schemas["Policy"];
export type Pretrained = Schemas["Pretrained"];

export const TEACHER = "teacher:tree";

export function checkpointName(address: PhaseAddress, id: string): string {
  return `${phaseName(address)}/${id}`;
}

/** The best checkpoint that the user has trained furthest, a stage's before a trial's, or else the first policy listed. */
export function ownBest(policies: readonly Policy[]): Policy | undefined {
  const bests = policies.filter(({ kind, name }) => kind === "checkpoint" && name.endsWith("/best"));
  return bests.findLast(({ experiment }) => !experiment) ?? bests.at(-1) ?? policies[0];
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

export function pinUrl(name: string): string {
  return `/api/pins/${encodeURIComponent(name)}/download`;
}

export function removePin(name: string) {
  return dataOf(http.POST("/api/pins/{name}/remove", { params: { path: { name } } }));
}
