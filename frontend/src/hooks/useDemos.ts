import { useQuery } from "@tanstack/react-query";
import { type DemoAddress, fetchDemo, fetchDemoSet, fetchDemoSets } from "@/api/demos";
import { useOpenedGame } from "./queries";

/** Not polled: the server reads every game of every set for it. */
export function useDemoSets() {
  return useQuery({ queryKey: ["demo-sets"], queryFn: fetchDemoSets });
}

export function useDemoSet(name: string) {
  return useQuery({ queryKey: ["demo-set", name], queryFn: () => fetchDemoSet(name) });
}

export function useDemo(address: DemoAddress) {
  return useOpenedGame(["demo", address], () => fetchDemo(address));
}
