import { createContext, type ReactNode, useMemo, useState } from "react";
import { useProvided } from "@/lib/context";

const MOST_SHOWN = 3;

export interface Toast {
  id: number;
  tone: "success" | "danger";
  title: string;
  detail?: string;
}

interface Toasts {
  toasts: Toast[];
  show: (toast: Omit<Toast, "id">) => void;
  dismiss: (id: number) => void;
}

const ToastContext = createContext<Toasts | null>(null);
let lastId = 0;

export function ToastProvider({ children }: { children: ReactNode }) {
  const [toasts, setToasts] = useState<Toast[]>([]);
  const value = useMemo<Toasts>(
    () => ({
      toasts,
      show: (toast) => {
        const id = ++lastId;
        setToasts((shown) => [...shown, { ...toast, id }].slice(-MOST_SHOWN));
      },
      dismiss: (id) => setToasts((shown) => shown.filter((toast) => toast.id !== id)),
    }),
    [toasts],
  );
  return <ToastContext value={value}>{children}</ToastContext>;
}

export function useToasts(): Toasts {
  return useProvided(ToastContext);
}
