import type { State } from "@/game/states";
import { dataOf, http } from "./client";
import type { components } from "./schema";

export type PolicyGame = components["schemas"]["PolicyGame"];

/** A seed's own game, or one that goes on from a `state`, where the seed decides only the foods to come. */
export interface PolicyGameRequest {
  policy: string;
  size: number;
  seed: number;
  state?: State;
}

export const PLAY_LINK = "/play";

/** `race` names a policy, and `set` where to save. */
export function playLink(query: { size?: number; race?: string; set?: string }): string {
  return `${PLAY_LINK}?${new URLSearchParams(Object.entries(query).map(([name, it]) => [name, String(it)]))}`;
}

/** To a policy's game, or with no `id` back from it. The race and the set go along, there and back. */
export function watchLink(current: URLSearchParams, id?: string): string {
  const query = new URLSearchParams([...current].filter(([name]) => name === "race" || name === "set"));
  if (id) query.set("watch", id);
  return `${PLAY_LINK}?${query}`;
}

export function startPolicyGame(request: PolicyGameRequest) {
  return dataOf(http.POST("/api/play/games", { body: request }));
}

export function fetchPolicyGame(job_id: string) {
  return dataOf(http.GET("/api/play/games/{job_id}", { params: { path: { job_id } } }));
}
