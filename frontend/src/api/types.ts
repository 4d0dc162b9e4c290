import type { components } from "./schema";

type Schemas = components["schemas"];

export type Activity = NonNullable<Probe["activity"]>;
export type Checkpoint = Schemas["Checkpoint"];
export type Estimate = Schemas["Estimate"];
export type Job = Schemas["Job"];
export type Phase = PhaseDetail["phase"];
export type PhaseDetail = Schemas["PhaseDetail"];
export type PhaseStatus = PhaseDetail["status"];
export type Probe = Schemas["Probe"];
export type RecipeName = Switch["recipe"];
export type Rollout = Schemas["Rollout"];
export type RolloutItem = Schemas["RolloutItem"];
export type Source = RolloutItem["source"];
export type Stage = Schemas["Stage"];
export type StageAction = keyof Schemas["Actions"];
export type StageDetail = Schemas["StageDetail"];
export type StartOptions = Schemas["Start"];
export type TeacherHelp = NonNullable<PhaseDetail["teacher_help"]>[number];
export type Switch = Schemas["Switch"];

export const PHASES = ["bc", "ppo"] as const satisfies Phase[];
export const SOURCES = ["eval", "manual"] as const satisfies Source[];

export interface PhaseAddress {
  stage_id: number;
  phase: Phase;
  /** Such as `experiments/3/v1-s0`. With it, the phase is that trial's, and `stage_id` is only its board. */
  trial?: string | null;
}

export interface RolloutAddress extends PhaseAddress {
  rollout_id: string;
  source: Source;
  /** An id is used again by a new manual set, and after a reset. The game's time tells the two apart. */
  created_at_ms?: number;
}
