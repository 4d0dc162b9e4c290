import { FolderOpen, X } from "lucide-react";
import { type ChangeEvent, useRef } from "react";
import { USUAL_LENGTH } from "@/api/comparisons";
import { Button, IconButton } from "@/components/ui/Button";
import { TextField } from "@/components/ui/TextField";
import { useCompareMessages } from "@/i18n/compare";
import type { useDraft } from "./useDraft";

type Form = ReturnType<typeof useDraft>;

function ChooseFile({ change }: Form) {
  const t = useCompareMessages().starts;
  const input = useRef<HTMLInputElement>(null);
  const take = ({ target }: ChangeEvent<HTMLInputElement>) => change({ starts: target.files?.[0] });
  return (
    <>
      <Button icon={FolderOpen} onClick={() => input.current?.click()}>
        {t.choose}
      </Button>
      <input ref={input} type="file" hidden onChange={take} />
    </>
  );
}

/** A length or a file of positions, but never both. */
export function StartsFields(form: Form) {
  const t = useCompareMessages().starts;
  const { draft, change } = form;
  if (draft.starts)
    return (
      <div className="row chosen-starts">
        <span className="wrapping">{t.from(draft.starts.name || t.earlier)}</span>
        <IconButton label={t.drop} icon={X} onClick={() => change({ starts: undefined })} />
      </div>
    );
  return (
    <div className="terms">
      <TextField
        numeric
        label={t.length}
        placeholder={String(USUAL_LENGTH)}
        value={draft.start_length}
        onChange={(text) => change({ start_length: text })}
      />
      <ChooseFile {...form} />
    </div>
  );
}
