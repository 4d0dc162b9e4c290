import { Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import "./surfaces.css";

interface NoticeProps {
  tone: "accent" | "amber" | "danger";
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone, title, action, children }: NoticeProps) {
  return (
    <div className={`notice ${tone}`} role={tone === "danger" ? "alert" : "note"}>
      {tone === "accent" ? <Info /> : <TriangleAlert />}
      <div className="notice-text">
        <strong>{title}</strong>
        {children}
      </div>
      {action}
    </div>
  );
}
