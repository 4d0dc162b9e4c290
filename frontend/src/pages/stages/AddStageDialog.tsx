import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { addStage } from "@/api/stages";
import { Dialog } from "@/components/ui/Dialog";
import { TextField } from "@/components/ui/TextField";
import { useToasts } from "@/hooks/useToasts";
import { useMessages } from "@/i18n/language";
import { parseTyped } from "@/lib/numbers";

const SIZES = { least: 4, most: 64 };

function useAddStage(onAdded: () => void) {
  const t = useMessages().stages;
  const client = useQueryClient();
  const { show } = useToasts();
  return useMutation({
    mutationFn: async (text: string) => {
      const size = parseTyped(text);
      if (size === null || size < SIZES.least || size > SIZES.most) throw new Error(t.badSize);
      return addStage(size);
    },
    onSuccess: ({ stage_id }) => {
      void client.invalidateQueries({ queryKey: ["stages"] });
      show({ tone: "success", title: t.added(stage_id) });
      onAdded();
    },
  });
}

export function AddStageDialog({ onClose }: { onClose: () => void }) {
  const t = useMessages().stages;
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
      <TextField numeric label={t.sizeLabel} placeholder={t.sizeHelp} value={text} onChange={setText} />
    </Dialog>
  );
}
