import { experimentLink, trialLink } from "@/api/links";
import { trialIn } from "@/api/phases";
import { useMessages } from "@/i18n/language";
import { useListedExperiment } from "./useExperiments";

/** The pages above one of a trial's phases or games. */
export function useTrialTrail(trial: string | null | undefined) {
  const { nav } = useMessages();
  const found = trialIn(trial);
  const name = useListedExperiment(found?.number)?.name;
  if (!found) return undefined;
  return [
    { name: nav.experiments, to: experimentLink() },
    { name: name ?? `#${found.number}`, to: experimentLink(found.number) },
    { name: found.id, to: trialLink(found.trial) },
  ];
}
