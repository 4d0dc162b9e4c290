import * as Modal from "@radix-ui/react-dialog";
import { type FormEvent, type ReactNode, useState } from "react";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";
import { Button } from "./Button";
import { Notice } from "./Notice";
import "./overlays.css";

interface DialogProps {
  title: string;
  description: string;
  confirm: { label: string; danger?: boolean; busy?: boolean; refusal?: string };
  /** Why the last confirmation failed. */
  error?: Error | null;
  onConfirm: () => void;
  onClose: () => void;
  children?: ReactNode;
}

function Choices({
  confirm: { label, danger, ...state },
  onClose,
}: Pick<DialogProps, "confirm" | "onClose">) {
  const t = useMessages();
  return (
    <div className="row dialog-choices">
      <Button onClick={onClose}>{t.common.cancel}</Button>
      <Button type="submit" tone={danger ? "danger" : "primary"} {...state}>
        {label}
      </Button>
    </div>
  );
}

/** A modal question. It is open for as long as it is rendered, and hands the focus back afterwards. */
export function Dialog({ title, description, confirm, error, onConfirm, onClose, children }: DialogProps) {
  const explain = useExplain();
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (!confirm.busy && !confirm.refusal) onConfirm();
  };
  return (
    <Modal.Root open onOpenChange={onClose}>
      <Modal.Portal>
        <Modal.Overlay className="backdrop" />
        <Modal.Content className="dialog" onCloseAutoFocus={() => opener?.focus()}>
          <form className="stack" onSubmit={submit} noValidate>
            <div className="stack tight">
              <Modal.Title>{title}</Modal.Title>
              <Modal.Description className="muted">{description}</Modal.Description>
            </div>
            {children}
            {error && <Notice tone="danger" title={explain(error)} />}
            <Choices confirm={confirm} onClose={onClose} />
          </form>
        </Modal.Content>
      </Modal.Portal>
    </Modal.Root>
  );
}
