import { dataOf, http } from "./client";
import { phaseParameters } from "./phases";
import type { components } from "./schema";
import type { PhaseAddress } from "./types";

export type History = components["schemas"]["History"];
export type Curve = History["series"][number];
export type Run = components["schemas"]["Run"];

export function fetchHistory(address: PhaseAddress) {
  return dataOf(http.GET("/api/stages/{stage_id}/{phase}/history", { params: phaseParameters(address) }));
}

export function fetchRun(address: PhaseAddress) {
  return dataOf(http.GET("/api/stages/{stage_id}/{phase}/run", { params: phaseParameters(address) }));
}
