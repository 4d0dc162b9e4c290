import { dataOf, http } from "./client";
import type { components } from "./schema";
import type { PhaseAddress } from "./types";

export type History = components["schemas"]["History"];
export type Curve = History["series"][number];
export type Run = components["schemas"]["Run"];

export function fetchHistory(path: PhaseAddress) {
  return dataOf(http.GET("/api/stages/{stage_id}/{phase}/history", { params: { path } }));
}

export function fetchRun(path: PhaseAddress) {
  return dataOf(http.GET("/api/stages/{stage_id}/{phase}/run", { params: { path } }));
}
