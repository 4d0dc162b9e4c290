import { useMutation, useQueryClient } from "@tanstack/react-query";
import { currentLabel } from "@/api/stageFacts";
import { controlStage } from "@/api/stages";
import type { StageAction, StageDetail, StartOptions } from "@/api/types";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";
import { useBackend } from "./useBackend";
import { useToasts } from "./useToasts";

export interface Command {
  action: StageAction;
  options?: StartOptions;
  /** Of the phase that a start is to begin. */
  label?: string;
  /** The caller shows a failure itself. */
  quiet?: boolean;
}

/** Shows the stage as a command's answer has it, and says that the command went well. */
export function useChangedStage() {
  const client = useQueryClient();
  const { show } = useToasts();
  return async (changed: StageDetail, title: string) => {
    const queryKey = ["stage", changed.stage_id];
    // A poll that left before the command must not land after it.
    await client.cancelQueries({ queryKey });
    client.setQueryData(queryKey, changed);
    void client.invalidateQueries({ queryKey: ["stages"] });
    show({ tone: "success", title });
  };
}

function isStart(action: StageAction) {
  return action === "start_bc" || action === "start_ppo";
}

function useCommand(stage: StageDetail) {
  const t = useMessages().controls;
  const explain = useExplain();
  const { show } = useToasts();
  const changed = useChangedStage();
  return useMutation({
    mutationFn: ({ action, options }: Command) => controlStage(stage, action, options),
    onSuccess: (answer, { action }) => {
      const done = isStart(action) ? t.started(currentLabel(answer) ?? "") : t.done[action];
      return changed(answer, action === "complete" && answer.probe.alive ? t.scoringFirst : done);
    },
    onError: (error, { action, quiet, label = "" }) => {
      const title = isStart(action) ? t.cannotStart(label) : t.failed[action];
      if (!quiet) show({ tone: "danger", title, detail: explain(error) });
    },
  });
}

/** Says why a stage refuses an action now, or nothing if it allows it. */
export function useRefusals(stage: StageDetail | undefined) {
  const t = useMessages();
  const explain = useExplain();
  const { down } = useBackend();
  return (action: StageAction): string | undefined => {
    const { allowed = true, reason = "", message = "" } = stage?.actions[action] ?? {};
    if (down) return t.backend.down;
    return allowed ? undefined : explain({ reason, message });
  };
}

/** Sends a stage's commands and reports how each went. */
export function useStageControl(stage: StageDetail) {
  const command = useCommand(stage);
  const refusalOf = useRefusals(stage);
  const isBusy = (action: StageAction) => command.isPending && command.variables.action === action;
  return { send: command.mutate, refusalOf, isBusy };
}

export type StageControl = ReturnType<typeof useStageControl>;
