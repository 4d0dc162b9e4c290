import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import "./surfaces.css";

export type BadgeTone = "neutral" | "accent" | "teal" | "amber" | "danger";

interface BadgeProps extends ComponentProps<"span"> {
  tone?: BadgeTone;
  icon?: LucideIcon;
}

export function Badge({ tone = "neutral", icon: Icon, children, ...rest }: BadgeProps) {
  return (
    <span className={`badge ${tone}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}
