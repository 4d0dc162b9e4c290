import { useQuery } from "@tanstack/react-query";
import { fetchPins, fetchPolicies, fetchPretrained, fetchPretrainedGame, type Policy } from "@/api/policies";
import { useOpenedGame } from "./queries";
import { usePolled } from "./usePolled";

/** Not polled: a list that training keeps changing would move under the pointer. */
export function usePolicies() {
  return useQuery({ queryKey: ["policies"], queryFn: fetchPolicies });
}

/** The policies that have weights to go on from. */
export function useNetworks(): Policy[] {
  return usePolicies().data?.filter(({ form }) => form === "checkpoint") ?? [];
}

export function usePins() {
  return usePolled(["pins"], fetchPins);
}

export function usePretrained() {
  return useQuery({ queryKey: ["pretrained"], queryFn: fetchPretrained });
}

export function usePretrainedGame(id: string) {
  return useOpenedGame(["pretrained", id], () => fetchPretrainedGame(id));
}
