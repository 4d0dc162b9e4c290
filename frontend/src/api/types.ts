import type { components } from "./schema";

type Schemas = components["schemas"];

export type Activity = Schemas["Activity"];
export type Checkpoint = Schemas["Checkpoint"];
export type Estimate = Schemas["Estimate"];
export type Job = Schemas["Job"];
export type Phase = Schemas["Phase"];
export type PhaseStatus = Schemas["PhaseStatus"];
export type Probe = Schemas["Probe"];
export type RecipeName = Schemas["RecipeName"];
export type Rollout = Schemas["Rollout"];
export type RolloutItem = Schemas["RolloutItem"];
export type Source = Schemas["Source"];
export type Stage = Schemas["Stage"];
export type StageAction = keyof Schemas["Actions"];
export type StageDetail = Schemas["StageDetail"];
export type StartOptions = Schemas["Start"];
export type Switch = Schemas["Switch"];

export const PHASES = ["bc", "ppo"] as const satisfies Phase[];
export const SOURCES = ["eval", "manual"] as const satisfies Source[];

export interface PhaseAddress {
  stage_id: number;
  phase: Phase;
}

export interface RolloutAddress extends PhaseAddress {
  rollout_id: string;
  source: Source;
}
