import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { LucideIcon } from "lucide-react";
import { useState } from "react";
import { useToasts } from "@/hooks/useToasts";
import { IconButton } from "./Button";
import { Dialog } from "./Dialog";

interface RemoveButtonProps {
  icon: LucideIcon;
  words: { label: string; question: string; warning: string; confirm: string; done: string };
  /** The query that lists the thing. */
  list: string;
  remove: () => Promise<unknown>;
}

function RemoveDialog({ words, list, remove, onClose }: RemoveButtonProps & { onClose: () => void }) {
  const client = useQueryClient();
  const { show } = useToasts();
  const { mutate, isPending, error } = useMutation({
    mutationFn: remove,
    onSuccess: () => {
      show({ tone: "success", title: words.done });
      return client.invalidateQueries({ queryKey: [list] });
    },
  });
  return (
    <Dialog
      title={words.question}
      description={words.warning}
      confirm={{ label: words.confirm, danger: true, busy: isPending }}
      error={error}
      onConfirm={mutate}
      onClose={onClose}
    />
  );
}

/** Deletes a row of a list, once that is confirmed. */
export function RemoveButton(props: RemoveButtonProps) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <IconButton
        className="compact"
        label={props.words.label}
        icon={props.icon}
        onClick={() => setAsking(true)}
      />
      {asking && <RemoveDialog {...props} onClose={() => setAsking(false)} />}
    </>
  );
}
