import * as Toast from "@radix-ui/react-toast";
import { CircleAlert, CircleCheck, X } from "lucide-react";
import { useToasts } from "@/hooks/useToasts";
import { useMessages } from "@/i18n/language";
import "./overlays.css";

const SHOWN_MS = { success: 4000, danger: 9000 };

export function Toaster() {
  const t = useMessages();
  const { toasts, dismiss } = useToasts();
  return (
    <Toast.Provider label={t.common.notifications}>
      {toasts.map(({ id, tone, title, detail }) => (
        <Toast.Root
          key={id}
          className={`toast ${tone}`}
          duration={SHOWN_MS[tone]}
          onOpenChange={() => dismiss(id)}
        >
          {tone === "success" ? <CircleCheck /> : <CircleAlert />}
          <div>
            <Toast.Title className="toast-title">{title}</Toast.Title>
            {detail && <Toast.Description className="muted">{detail}</Toast.Description>}
          </div>
          <Toast.Close aria-label={t.common.close}>
            <X />
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className="toasts" label={`${t.common.notifications} ({hotkey})`} />
    </Toast.Provider>
  );
}
