import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useMessages } from "@/i18n/language";
import "./surfaces.css";

interface PlaceholderProps {
  icon: LucideIcon;
  title: string;
  detail?: string;
  alarming?: boolean;
  children?: ReactNode;
}

/** Stands where content would be, and says why there is none. */
export function Placeholder({ icon: Icon, title, detail, alarming, children }: PlaceholderProps) {
  return (
    <div className="placeholder" role={alarming ? "alert" : undefined}>
      <span className={alarming ? "placeholder-icon danger" : "placeholder-icon"}>
        <Icon />
      </span>
      <strong>{title}</strong>
      {detail && <p className="muted">{detail}</p>}
      {children && <div className="row">{children}</div>}
    </div>
  );
}

export function Loading() {
  const t = useMessages();
  return (
    <div className="placeholder muted" role="status">
      <LoaderCircle className="spinning" />
      {t.common.loading}
    </div>
  );
}
