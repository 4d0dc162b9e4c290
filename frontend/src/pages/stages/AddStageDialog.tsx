import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useId, useState } from "react";
import { addStage } from "@/api/stages";
import { Dialog } from "@/components/ui/Dialog";
import { Notice } from "@/components/ui/Notice";
import { useToasts } from "@/hooks/useToasts";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";
import { parseWhole } from "@/lib/numbers";

const SIZES = { least: 4, most: 64 };

function useAddStage(onAdded: () => void) {
  const t = useMessages().stages;
  const client = useQueryClient();
  const { show } = useToasts();
  return useMutation({
    mutationFn: async (text: string) => {
      // A Chinese input method types full-width digits.
      const size = parseWhole(text.normalize("NFKC").trim());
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

function SizeField({ text, onChange }: { text: string; onChange: (text: string) => void }) {
  const t = useMessages().stages;
  const id = useId();
  return (
    <div className="stack tight">
      <label htmlFor={id}>{t.sizeLabel}</label>
      <input
        id={id}
        className="text-input"
        inputMode="numeric"
        autoComplete="off"
        placeholder={t.sizeHelp}
        value={text}
        onChange={({ target }) => onChange(target.value)}
      />
    </div>
  );
}

export function AddStageDialog({ onClose }: { onClose: () => void }) {
  const t = useMessages().stages;
  const explain = useExplain();
  const [text, setText] = useState("");
  const { mutate, isPending, error } = useAddStage(onClose);
  return (
    <Dialog
      title={t.add}
      description={t.addHelp}
      confirm={{ label: t.add, busy: isPending }}
      onConfirm={() => mutate(text)}
      onClose={onClose}
    >
      <SizeField text={text} onChange={setText} />
      {error && <Notice tone="danger" title={explain(error)} />}
    </Dialog>
  );
}
