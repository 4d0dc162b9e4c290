import { dataOf, http, patiently } from "./client";
import type { components } from "./schema";

type Schemas = components["schemas"];

export type Experiment = Schemas["ExperimentDetail"];
export type ExperimentEstimate = Schemas["ExperimentEstimate"];
export type ExperimentItem = Schemas["ExperimentSummary"];
export type ExperimentRequest = Schemas["Experiment"];
export type Means = Schemas["Means"];
export type SeedPair = Schemas["SeedPair"];
export type Trial = Schemas["TrialReport"];
export type Variant = Schemas["VariantReport"];
export type VariantCurve = Schemas["VariantCurve"];

export const FIGURES = ["coverage", "win_rate", "eval_steps", "eval_reward"] as const;
export const AXES = ["episodes", "steps", "seconds"] as const;

export interface CurveChoice {
  figure: (typeof FIGURES)[number];
  against: (typeof AXES)[number];
}

export function isLive({ status }: ExperimentItem): boolean {
  return status === "queued" || status === "running" || status === "stopping";
}

export function findTrial({ variants }: Experiment, name: string) {
  const all = variants.flatMap((variant) => variant.trials.map((trial) => ({ variant, trial })));
  return all.find(({ trial }) => trial.trial === name);
}

export function fetchExperiments() {
  return dataOf(http.GET("/api/experiments"));
}

export function fetchExperiment(number: number) {
  return dataOf(http.GET("/api/experiments/{number}", { params: { path: { number } }, fetch: patiently }));
}

export function fetchCurves(number: number, query: CurveChoice) {
  const params = { path: { number }, query };
  return dataOf(http.GET("/api/experiments/{number}/curves", { params, fetch: patiently }));
}

export function trialsCsvUrl(number: number): string {
  return `/api/experiments/${number}/trials.csv`;
}

/** Makes an experiment, or adds to the one of that name. */
export function startExperiment(body: ExperimentRequest) {
  return dataOf(http.POST("/api/experiments", { body, fetch: patiently }));
}

export function controlExperiment(number: number, action: "stop" | "resume") {
  const params = { path: { number } };
  return dataOf(http.POST(`/api/experiments/{number}/${action}`, { params, fetch: patiently }));
}

export function annotateExperiment(number: number, note: string) {
  return dataOf(
    http.POST("/api/experiments/{number}/note", { params: { path: { number } }, body: { note } }),
  );
}

export function removeExperiment(number: number) {
  const params = { path: { number } };
  return dataOf(http.POST("/api/experiments/{number}/remove", { params, fetch: patiently }));
}

export function askEstimate(body: ExperimentRequest) {
  return dataOf(http.POST("/api/experiments/estimates", { body, fetch: patiently }));
}

export function fetchEstimate(job_id: string) {
  return dataOf(http.GET("/api/experiments/estimates/{job_id}", { params: { path: { job_id } } }));
}
