import { formatBoard } from "@/lib/format";
import type { PhaseAddress } from "./types";

/** How a request names a phase, in its query or its body. */
export function phaseQuery({ stage_id, phase, trial }: PhaseAddress) {
  return { stage_id, phase, trial: trial ?? undefined };
}

/** The same, for the routes that have the stage and the phase in their path. */
export function phaseParameters({ stage_id, phase, trial }: PhaseAddress) {
  return { path: { stage_id, phase }, query: { trial: trial ?? undefined } };
}

/** What the names of a phase's policies and games begin with. */
export function phaseName({ stage_id, phase, trial }: PhaseAddress): string {
  return `${trial ? `${trial}/` : ""}${stage_id}/${phase}`;
}

export function phaseTitle({ stage_id, algorithm }: { stage_id: number; algorithm: string | null }): string {
  return `${formatBoard(stage_id)} ${algorithm ?? "RL"}`;
}

/** The trial that a name begins with, if it does. */
export function trialIn(name: string | null | undefined) {
  const [trial, number, id = ""] = /^experiments\/(\d+)\/(v\d+-s\d+)(?=$|\/)/.exec(name ?? "") ?? [];
  return trial ? { trial, number: Number(number), id } : undefined;
}
