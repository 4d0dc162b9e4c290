import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { addStage } from "@/api/stages";
import { Dialog } from "@/components/ui/Dialog";
import { TextField } from "@/components/ui/TextField";
import { useToasts } from "@/hooks/useToasts";
import { useWholeReader } from "@/hooks/useWholeReader";
import { useMessages } from "@/i18n/language";

function useAddStage(onAdded: () => void) {
  const t = useMessages().stages;
  const client = useQueryClient();
  const { show } = useToasts();
  const read = useWholeReader();
  return useMutation({
    mutationFn: async (text: string) => addStage(read("size", text)),
    onSuccess: ({ stage_id }) => {
      void client.invalidateQueries({ queryKey: ["stages"] });
      show({ tone: "success", title: t.added(stage_id) });
      onAdded();
    },
  });
}

export function AddStageDialog({ onClose }: { onClose: () => void }) {
  const { stages: t, numbers } = useMessages();
  const [text, setText] = useState("");
  const { mutate, isPending, error } = useAddStage(onClose);
  return (
    <Dialog
      title={t.add}
      description={t.addHelp}
      confirm={{ label: t.add, busy: isPending }}
      error={error}
      onConfirm={() => mutate(text)}
      onClose={onClose}
    >
      <TextField numeric label={numbers.size} placeholder={t.sizeHelp} value={text} onChange={setText} />
    </Dialog>
  );
}
